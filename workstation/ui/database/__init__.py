"""The Database menu: its jobs, their dialogs and the audit log."""
