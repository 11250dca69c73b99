"""Kaldi's tables, archives and job contract."""
