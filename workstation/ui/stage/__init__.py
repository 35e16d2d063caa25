"""The one view of every stage of a detection. Its items persist and are updated in place."""
