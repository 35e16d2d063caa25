"""A hand before a camera: presentations, instructions, and the samples and verdicts that they yield."""
