"""The command line. It parses, calls a workflow and prints. What commands share lies here."""
