"""Building the download: `python run.py bundle`. See docs/maintaining/releasing.md."""
