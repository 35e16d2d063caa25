"""Evaluation from images to a report: `sources` lists samples, `run` measures, `pictures` shows."""
