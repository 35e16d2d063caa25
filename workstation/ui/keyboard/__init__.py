"""Keys under any layout, and badge readers, which type."""
