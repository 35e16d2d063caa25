"""Studying the papers on one picture. Nothing here reaches a stored template."""
