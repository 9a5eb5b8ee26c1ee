"""Generations of trials: one training run, an experiment of many, and the breeding of a field."""
