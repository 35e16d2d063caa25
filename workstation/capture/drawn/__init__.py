"""Drawn hands for the demo and the tests. They belong to nobody and say nothing about accuracy."""

from workstation.capture.drawn.drawing import DrawnHand, draw_hand

__all__ = ["DrawnHand", "draw_hand"]
