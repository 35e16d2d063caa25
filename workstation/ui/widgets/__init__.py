"""Parts that any page or dialog may be built from. They know no page."""
