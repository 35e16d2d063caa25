"""The stages that all finders share, from rough places to axes, strips, creases and ROIs."""
