"""Drawn hands for the demo and the tests. They belong to nobody and say nothing about accuracy.

Every number here was chosen for its look; none is fitted. A pair is the range of a random draw.
"""

from workstation.capture.drawn.drawing import DrawnHand, draw_hand

__all__ = ["DrawnHand", "draw_hand"]
