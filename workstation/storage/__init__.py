"""The encrypted database: the file, its formats, and all SQL. A query takes an open connection."""
