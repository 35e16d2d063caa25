"""Error rates from labelled samples: cohorts, splits and scoring. It knows no database and no window."""
