"""The formats of the Race screen."""
