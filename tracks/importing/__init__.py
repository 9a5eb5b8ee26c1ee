"""Turning a surveyed circuit (a table, a recording or a map) into a layout. See docs/reference/importing.md."""
