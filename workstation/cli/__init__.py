"""The command line. It parses and prints; the rules live in workflows."""
