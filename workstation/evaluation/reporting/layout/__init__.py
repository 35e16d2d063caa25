"""The parts of the layout: its records, and the sections that only some runs have."""
