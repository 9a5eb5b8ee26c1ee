"""Training runs that save themselves, for the command line and for the menu."""
