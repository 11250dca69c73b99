"""What a run shows of its results."""
