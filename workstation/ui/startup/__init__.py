"""Starting Qt, saying why it cannot start, and running its loop."""
