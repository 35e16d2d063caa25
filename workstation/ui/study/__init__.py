"""The study view: every step of a paper on the picture on screen, beside the paper's constants."""
