"""Where pictures come from: scanners, photos and drawn hands."""
