"""The arena's enemies: their brains, senses and fitness, and the scripted players that test them."""
