"""What users do: enroll, identify, review and care for people's data."""
