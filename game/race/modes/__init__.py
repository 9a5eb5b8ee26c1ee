"""The ways to race. Each runs without a window."""
