"""The rules of a race, without pixels."""
