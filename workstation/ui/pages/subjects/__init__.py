"""The Subjects page: records, their samples, duplicates and erasure."""
