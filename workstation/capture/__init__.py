"""Where pictures come from: scanners, photo files and drawn hands. It knows no database."""
