"""Measurements of speed, memory and fidelity. Run each as `python -m benchmarks.NAME`."""
