"""The list of tracks, the importer's screen and the track editor. See docs/reference/editor.md."""
