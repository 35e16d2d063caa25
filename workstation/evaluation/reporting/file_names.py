"""The files in an evaluation's folder."""

import re
from itertools import count

REPORT = "report.html"
SCORES = "scores.csv"
FIGURES = "figures.json"
SETTINGS = "run.toml"
CHARTS = "charts"
TABLES = "tables"
FILES = REPORT, SCORES, FIGURES, SETTINGS
FOLDERS = CHARTS, TABLES
NAMES = *FILES, *FOLDERS
LISTED_NAME = re.compile(rf"({CHARTS}|{TABLES})/[\w-]+\.[a-z]+")

_STEM_BYTES = 80


def stem_of(title: str) -> str:
    """A title may hold a user's text, of which only letters and digits are kept."""
    words = "-".join(re.findall(r"\w+", title.casefold()))
    return words.encode()[:_STEM_BYTES].decode(errors="ignore").rstrip("-") or "untitled"


class Stems:
    """Gives each title of one folder a name of its own."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._taken: set[str] = set()

    def take(self, title: str) -> str:
        stem = stem_of(title)
        numbered = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        unused = next(it for it in numbered if it not in self._taken)
        self._taken.add(unused)
        return f"{self._folder}/{unused}"
