"""From keys to controls."""
