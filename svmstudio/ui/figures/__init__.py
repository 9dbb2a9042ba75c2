"""Figures and reports that leave the app."""
