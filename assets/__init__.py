"""Shipped data, and what every layer needs to find and read data files."""
