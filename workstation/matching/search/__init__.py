"""Finding a probe among the enrolled: short codes give a shortlist, which the full matcher scores."""
