"""ROIs to templates, templates to scores, scores to decisions."""
