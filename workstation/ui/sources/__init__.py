"""Where samples come from: the scanner, photos and the demo."""
