"""What the player keeps: drivers, training runs and settings."""
