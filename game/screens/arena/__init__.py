"""The arena's screens, and their pictures."""
