"""A sample against the gallery: enrolling, identifying, verifying and finding duplicates."""
