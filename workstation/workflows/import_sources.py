"""Which image shows which subject, from a labels file or from the names in a folder."""

import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from workstation.capture.photos import SUFFIXES
from workstation.workflows.errors import RefusedError
from workstation.workflows.tables import Row, column_key, read_table

LABELS_NAMES = ("labels.csv", "labels.xlsx")

# The number must be set apart: p001 and p002 are two people, not two samples of p.
_NUMBERED = re.compile(r"(.+?)(?:[ _.-]+\d+|[ _-]*\(\d+\))")
_CAMERA_NAME = re.compile(r"(_?(img|dsc[nf]?|pxl)|image|photo|picture|scan|screenshot)[\d _.()-]*", re.I)
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+", re.I)


@dataclass(frozen=True)
class Entry:
    place: str  # where the user finds it, for messages
    path: Path
    subject_id: str
    labels: Mapping[str, str] = field(default_factory=dict)  # the other columns
    problem: str = ""  # why it cannot be imported


def read_source(source: Path, subject_column: str | None = None) -> list[Entry]:
    """A folder's own labels file wins over its names. Raises RefusedError."""
    labels = _labels_file_in(source) if source.is_dir() else source
    if labels is None and subject_column:
        raise RefusedError(f'{source} has no labels.csv to hold the column "{subject_column}". Add one.')
    if labels is None:
        entries = list(_named_entries(source))
    else:
        column = subject_column or "subject"
        entries = [
            _listed_entry(labels, row, column_key(column)) for row in read_table(labels, ["file", column])
        ]
    if not entries:
        raise RefusedError(f"{labels or source} holds no images. Check that it is the right one.")
    return entries


def _labels_file_in(folder: Path) -> Path | None:
    by_name = {path.name.casefold(): path for path in sorted(folder.glob("*"))}
    return next((by_name[name] for name in LABELS_NAMES if name in by_name), None)


def _listed_entry(labels: Path, row: Row, subject_key: str) -> Entry:
    name, subject_id = row.cells.get("file", ""), row.cells.get(subject_key, "")
    problem = ""
    if row.overflows:
        problem = "The row has more cells than the header. Put quotes around text that holds the separator."
    elif not name or "\0" in name:
        problem = "The row names no file. Fill it in."
    elif not subject_id:
        problem = "The row has no subject. Fill it in."
    elif _ROUNDED_NUMBER.fullmatch(subject_id):
        problem = (
            f"A spreadsheet has rounded the id to {subject_id}. Format the column as text and refill it."
        )
    others = {key: cell for key, cell in row.cells.items() if cell and key not in ("file", subject_key)}
    place = f"{labels.name}, row {row.number}" + (f", {name}" if name else "")
    return Entry(place, _locate(labels.parent, name), subject_id, others, problem)


def _locate(folder: Path, name: str) -> Path:
    """Lists made on Windows have backslashes, and macOS stores accents apart from their letters."""
    forward = name.replace("\\", "/")
    spellings = (name, forward, *(unicodedata.normalize(form, forward) for form in ("NFC", "NFD")))
    return next((folder / it for it in spellings if os.path.lexists(folder / it)), folder / name)


def _named_entries(folder: Path) -> Iterator[Entry]:
    unreadable: list[OSError] = []
    visited: set[Path] = set()
    for parent, subfolders, names in os.walk(folder, onerror=unreadable.append, followlinks=True):
        if (real := Path(parent).resolve()) in visited:  # a link that leads back
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(filter(_is_visible, subfolders))
        for name in sorted(filter(_is_visible, names)):
            path = Path(parent, name)
            if path.suffix.lower() in SUFFIXES:
                yield _named_entry(path, path.relative_to(folder))
    for error in unreadable:
        problem = f"The folder cannot be read: {error.strerror}. Check its permissions."
        yield Entry(error.filename, Path(error.filename), "", problem=problem)


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name != "__MACOSX"


def _named_entry(path: Path, relative: Path) -> Entry:
    if len(relative.parts) > 1:
        return Entry(str(relative), path, relative.parts[0])
    if _CAMERA_NAME.fullmatch(path.stem):  # or everybody would become the subject IMG
        problem = "The name tells no subject. Put each subject's images in a folder, or add a labels.csv."
        return Entry(str(relative), path, "", problem=problem)
    numbered = _NUMBERED.fullmatch(path.stem)
    return Entry(str(relative), path, numbered[1] if numbered else path.stem)
