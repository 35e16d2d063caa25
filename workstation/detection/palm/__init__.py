"""The ninth ROI: where the palm lies, and how much it shows that can be matched."""
