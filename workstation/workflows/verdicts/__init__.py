"""A verdict on a hand, and what follows from it: the record, its alert, the log and the check-in."""
