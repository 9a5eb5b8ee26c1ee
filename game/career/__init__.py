"""The career: its rules and its saves, without a window."""
