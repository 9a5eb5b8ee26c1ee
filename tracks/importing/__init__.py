"""Turning a surveyed circuit (CSV, GeoJSON, GPX or KML) into a layout. See docs/importing.md."""
