"""The commands that complete and check an installation."""
