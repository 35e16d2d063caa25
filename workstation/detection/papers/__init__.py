"""The constants of the two papers' finders, and the steps that they show."""
