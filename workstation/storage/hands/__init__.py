"""Queries on samples: originals, corrections, review states and the search index."""
