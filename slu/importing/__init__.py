"""Domains that were written for other toolkits, as a `domain.yaml`."""
