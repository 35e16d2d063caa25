"""One picture: from its bytes to its template, its corrections, its review and views of it."""
