"""Driving genomes alone on a track to time them, and the baseline that they are measured against."""
