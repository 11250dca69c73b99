"""Semantic decoding of word graphs with concept automata (Calvo 2013)."""
