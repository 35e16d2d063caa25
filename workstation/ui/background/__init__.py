"""Work off the UI thread, and watching what other programs do to the database."""
