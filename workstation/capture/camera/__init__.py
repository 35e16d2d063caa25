"""Frames from a camera or a video, through one path."""
