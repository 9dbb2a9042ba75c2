"""Scores of a model, each marked with the rows that it comes from."""
