"""People's records: the roster, editing, merging and erasing."""
