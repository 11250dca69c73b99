"""Scores, error rates and confidence intervals."""
