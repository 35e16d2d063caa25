"""The Review page: importing, the queue, the contact sheet and exports."""
