"""The look of the world: ground, scenery, cars and particles, all drawn by code."""
