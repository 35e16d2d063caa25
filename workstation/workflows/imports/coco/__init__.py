"""COCO keypoints as labelling tools write them, and the corrections that they stand for."""
