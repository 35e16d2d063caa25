"""Readers of picture files. Each gives `size` from the header, and upright RGB `pixels` at a reduction."""
