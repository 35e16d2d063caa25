"""Enrolling at the desk: who is meant, which hand is due, and what the operator is asked."""
