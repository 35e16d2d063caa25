"""Names for the files and folders that Crease writes."""

import os
import re
from datetime import datetime
from itertools import count
from pathlib import Path

NAME_PART_CHARS = 40


def safe_name(text: str) -> str:
    short = text.encode()[: 2 * NAME_PART_CHARS].decode(errors="ignore")[:NAME_PART_CHARS]
    return re.sub(r"[^\w-]+", "-", short)


def dated(stem: str) -> str:
    return f"{stem}-{datetime.now():%Y-%m-%d-%H%M%S}"


def unused_dated_path(folder: Path, stem: str, suffix: str = "") -> Path:
    """Numbered, if the name was taken within this second."""
    stem = dated(stem)
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))
