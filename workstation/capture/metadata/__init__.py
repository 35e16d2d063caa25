"""Removing metadata, one module a file format. Each keeps only what it knows the picture to need."""
