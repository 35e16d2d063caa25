"""How long work tells how far it is."""

from collections.abc import Callable

Progress = Callable[[int, int], object]  # done, total. It cancels by raising.
