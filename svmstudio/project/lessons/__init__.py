"""Lessons: their texts and steps, and the exhibits that they compute from a live fit. No Qt."""
