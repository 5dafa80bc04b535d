"""Fit what depends on a model's weights: its screen, its spelling and its judge."""
