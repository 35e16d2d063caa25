"""The database as a whole: backup, restore, merge and checks."""
