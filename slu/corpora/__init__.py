"""The data directory, and the readers that make one from a corpus."""
