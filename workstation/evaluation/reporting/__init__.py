"""From figures to tables, charts and the files of a report."""
