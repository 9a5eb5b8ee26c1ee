"""The story of a race: who matters, what is called out, where the camera looks, and the highlights."""
