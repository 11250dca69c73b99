"""Configuration, the table of systems, and what is current or stale."""
