"""The arena's rules, without pixels. See docs/arena.md."""
