"""The dialogs on who is at the desk, and on who may be."""
