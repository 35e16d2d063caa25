"""The window. It draws and forwards; the rules live in workflows."""
