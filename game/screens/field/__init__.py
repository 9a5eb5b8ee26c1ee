"""Choosing and breeding the field."""
