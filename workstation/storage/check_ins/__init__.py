"""Queries on check-ins, and on the people whom they belong to."""
