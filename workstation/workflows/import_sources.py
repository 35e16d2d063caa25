"""Which image shows which subject, from a labels file or from the names in a folder."""

import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal, get_args

from workstation.capture.photos import SUFFIXES
from workstation.workflows.errors import RefusedError
from workstation.workflows.tables import Row, column_key, read_table

LABELS_NAMES = ("labels.csv", "labels.xlsx")
LIST_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")

# Where subjects come from: a labels file, the first subfolder, the image's own folder, or its name.
Naming = Literal["labels", "subfolder", "parent", "file"]
NAMINGS: tuple[Naming, ...] = get_args(Naming)

# Where one id came from. A labels file gives it outright, and a file's name leaves it to a guess.
IdOrigin = Literal["labels", "folder", "file"]

# The number must be set apart: p001 and p002 are two people, not two samples of p.
_NUMBERED = re.compile(r"(.+?)(?:[ _.-]+\d+|[ _-]*\(\d+\))")
_CAMERA_NAME = re.compile(r"(_?(img|dsc[nf]?|pxl)|image|photo|picture|scan|screenshot)[\d _.()-]*", re.I)
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+", re.I)


@dataclass(frozen=True)
class Entry:
    place: str  # where the user finds it, for messages
    path: Path
    name: str  # the path from the source's folder, if it lies there
    subject_id: str
    labels: Mapping[str, str] = field(default_factory=dict)  # the other columns
    problem: str = ""  # why it cannot be imported
    id_origin: IdOrigin = "file"


def read_source(source: Path, subject_column: str | None = None, naming: Naming | None = None) -> list[Entry]:
    """By default a folder's own labels file wins over its names. Raises RefusedError."""
    naming = naming or namings_for(source)[0]
    labels = _labels_file_of(source) if naming == "labels" else None
    if labels is None and subject_column:
        raise RefusedError(f'No labels.csv is used that could hold the column "{subject_column}". Add one.')
    if naming not in namings_for(source):
        lacks = "has no labels.csv" if naming == "labels" else "is not a folder"
        raise RefusedError(f"{source} {lacks}. Check the path, or take the subjects from elsewhere.")
    if labels is None:
        entries = list(_named_entries(source, naming))
    else:
        column = subject_column or "subject"
        entries = [
            _listed_entry(labels, row, column_key(column)) for row in read_table(labels, ["file", column])
        ]
    if not entries:
        raise RefusedError(f"{labels or source} holds no images. Check that it is the right one.")
    return entries


def namings_for(source: Path) -> tuple[Naming, ...]:
    """Those that the source allows, the default first."""
    if not source.is_dir():
        return NAMINGS[:1]
    return NAMINGS if _labels_file_of(source) else NAMINGS[1:]


def unlisted_count(source: Path) -> int:
    """Of a folder's images, those that its own labels file does not name. Raises RefusedError."""
    if not (source.is_dir() and (labels := _labels_file_of(source))):
        return 0
    rows = read_table(labels, ["file"])
    listed = {_locate(source, row.cells.get("file", "")).absolute() for row in rows}
    return sum(it.path.absolute() not in listed for it in _named_entries(source, "file") if it.name)


def label_columns(source: Path) -> list[str]:
    """The columns that could hold the subject. Raises RefusedError."""
    labels = _labels_file_of(source)
    rows = read_table(labels, ["file"]) if labels else []
    return list(dict.fromkeys(name for row in rows for name in row.cells if name != "file"))


def _labels_file_of(source: Path) -> Path | None:
    if not source.is_dir():
        return source
    by_name = {path.name.casefold(): path for path in sorted(source.glob("*"))}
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
    path = _locate(labels.parent, name)
    shown = path.relative_to(labels.parent) if path.is_relative_to(labels.parent) else path
    return Entry(place, path, str(shown), subject_id, others, problem, "labels")


def _locate(folder: Path, name: str) -> Path:
    """Lists made on Windows have backslashes, and macOS stores accents apart from their letters."""
    forward = name.replace("\\", "/")
    spellings = (name, forward, *(unicodedata.normalize(form, forward) for form in ("NFC", "NFD")))
    return next((folder / it for it in spellings if os.path.lexists(folder / it)), folder / name)


def _named_entries(folder: Path, naming: Naming) -> Iterator[Entry]:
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
                yield _named_entry(path, path.relative_to(folder), naming)
    for error in unreadable:
        problem = f"The folder cannot be read: {error.strerror}. Check its permissions."
        yield Entry(error.filename, Path(error.filename), "", "", problem=problem)


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name != "__MACOSX"


def _named_entry(path: Path, relative: Path, naming: Naming) -> Entry:
    entry = partial(Entry, str(relative), path, str(relative))
    if naming == "parent":
        return entry(Path(os.path.normpath(path.absolute())).parent.name, id_origin="folder")
    if naming == "subfolder" and len(relative.parts) > 1:
        return entry(relative.parts[0], id_origin="folder")
    if _CAMERA_NAME.fullmatch(path.stem):  # or everybody would become the subject IMG
        problem = "The name tells no subject. Put each subject's images in a folder, or add a labels.csv."
        return entry("", problem=problem)
    numbered = _NUMBERED.fullmatch(path.stem)
    return entry(numbered[1] if numbered else path.stem)
