"""The live camera: reading its frames, and showing them with an instruction."""
