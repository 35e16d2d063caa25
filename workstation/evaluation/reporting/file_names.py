"""The files in an evaluation's folder."""

REPORT = "report.html"
SCORES = "scores.csv"
FIGURES = "figures.json"
SETTINGS = "run.toml"
NAMES = REPORT, SCORES, FIGURES, SETTINGS
