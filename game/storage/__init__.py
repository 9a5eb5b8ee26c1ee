"""What the player keeps. Every file goes through `store`, which has the one policy for when things go wrong."""
