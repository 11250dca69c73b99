"""The word graph, its formats, multiple alignment and voting."""
