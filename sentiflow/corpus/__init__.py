"""Labelled reviews: reading them, keeping them in batches, splitting and checking them."""
