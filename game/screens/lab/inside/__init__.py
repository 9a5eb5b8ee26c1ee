"""Looking inside a generation: one screen, and a sheet for each question that it answers."""
