"""Compiling kernels with numba, and keeping what was compiled."""
