"""Sharing trials among worker processes, on this machine or on a Dask cluster."""
