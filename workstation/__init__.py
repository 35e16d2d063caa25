"""Crease: recognizes people by the creases on the palm side of their fingers."""
