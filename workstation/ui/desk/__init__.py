"""What the Desk layout adds to a page: a large verdict, a plain picture, and sounds."""
