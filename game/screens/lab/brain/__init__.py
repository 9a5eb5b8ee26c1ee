"""Growing a brain, and testing it."""
