"""Choosing who is on the grid. This is the step that may read the library of drivers."""
