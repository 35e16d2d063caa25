"""Queries on subjects: their ids and consents, the roster, merges and erasures."""
