"""What leaves the database in open formats, and the record of where it went."""
