"""`legendre`, of Luo and Lin (2007): Legendre moments of Radon projections, PCA and a weighted distance."""

from workstation.matching.methods.legendre.method import Legendre

__all__ = ["Legendre"]
