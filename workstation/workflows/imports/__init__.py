"""What comes in by the batch: folders, labels files, tables and exported corrections."""
