"""Setting up each mode, and what each adds to the race screen."""
