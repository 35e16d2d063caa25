"""The window. It draws, and hands work to workers; no rules live here."""
