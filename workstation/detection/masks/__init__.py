"""Parting the hand from its ground, and reading fingers off the outline."""
