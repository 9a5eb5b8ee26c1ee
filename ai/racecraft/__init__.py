"""Driving in a race. A rival follows its waypoints until traffic, or a mishap, interrupts it."""
