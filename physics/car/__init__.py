"""The parts of a car, each as small pure functions, and the step that sums their forces."""
