"""Reading the audit log: its filters, its words and its export. `workflows/audit.py` writes it."""
