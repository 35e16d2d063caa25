"""Who came: check-ins, who is missing, their export and how long they are kept."""
