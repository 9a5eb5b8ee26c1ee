"""What the road does to a car: its ground, dust and barriers, and the timing of laps."""
