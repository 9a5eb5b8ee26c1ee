"""The arena's rules, without pixels. See docs/reference/arena.md."""
