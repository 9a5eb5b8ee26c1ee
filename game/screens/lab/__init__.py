"""The screens for training drivers and keeping them."""
