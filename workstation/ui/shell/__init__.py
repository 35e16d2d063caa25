"""What surrounds the pages: the main window, its sidebar, the lock and help."""
