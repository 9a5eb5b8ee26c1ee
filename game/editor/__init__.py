"""The track editor without its pixels: the document, its sketch, and timing and breeding for it."""
