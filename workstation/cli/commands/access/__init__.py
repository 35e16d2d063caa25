"""The commands on who may use the database."""
