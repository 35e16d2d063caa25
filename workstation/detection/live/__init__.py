"""A hand across frames: following it, telling that it lives, and cutting it from its room."""
