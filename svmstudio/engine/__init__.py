"""Numerics on arrays. Nothing here knows about Qt or files."""
