"""The track editor without its pixels: the document, and breeding in the background."""
