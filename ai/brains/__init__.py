"""Drivers that are small neural networks. They drive any track by a bot's senses."""
