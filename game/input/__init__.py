"""From keys and gamepads to controls and commands."""
