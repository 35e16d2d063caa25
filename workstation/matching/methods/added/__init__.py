"""Methods that other installed packages add: finding them, and keeping their faults from passing as ours."""
