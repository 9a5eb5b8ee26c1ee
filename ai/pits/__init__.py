"""Pit stops: deciding on them, and driving through the lane."""
