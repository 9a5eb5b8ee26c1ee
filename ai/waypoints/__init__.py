"""The genome, and the steering that follows its waypoints."""
