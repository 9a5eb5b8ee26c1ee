"""Showing a race, its results and its replay."""
