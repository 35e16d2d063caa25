"""Plots on pyqtgraph, and the panels and splitters that hold them."""
