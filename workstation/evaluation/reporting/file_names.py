"""The files in an evaluation's folder."""

REPORT, SCORES, FIGURES, SETTINGS = NAMES = "report.html", "scores.csv", "figures.json", "run.toml"
