"""Which image shows which subject, from a labels file or from the names in a folder."""

import os
import re
import unicodedata
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal, get_args

from workstation.support.translation import QT_TR_NOOP, tr
from workstation.workflows.errors import RefusedError
from workstation.workflows.imports.device_names import is_device_file_name, is_device_folder_name
from workstation.workflows.imports.folder_files import FolderFile, files_under
from workstation.workflows.imports.tables import (
    ARCHIVE_SUFFIXES,
    Row,
    check_single_row,
    column_key,
    id_problem,
    read_table,
)

LABELS_NAMES = ("labels.csv", "labels.xlsx")
LIST_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", *ARCHIVE_SUFFIXES)  # the last, to say what to do
COLUMNS_WITHIN_ROWS = 1000
MAX_LABEL_CELLS = 2_500_000  # they are all held in memory

# Where subjects come from: a labels file, the first subfolder, the image's own folder, or its name.
# "file" guesses which part of the name is the id, "name" takes all of it, and "prefix" all but the number.
Naming = Literal["labels", "subfolder", "parent", "file", "name", "prefix"]
NAMINGS: tuple[Naming, ...] = get_args(Naming)
ImportNaming = Literal[Naming, "none"]  # an import may also store every picture with no subject

# Where one id came from. A labels file gives it outright, and a file's name leaves it to a guess.
IdOrigin = Literal["labels", "folder", "prefix", "file", "none"]

# The number must be set apart: p001 and p002 are two people, not two samples of p.
_NUMBERED = re.compile(r"(.+?)(?:[ _.-]+\d+|[ _-]*\(\d+\))")
_NO_SUBJECT = QT_TR_NOOP(
    "The name tells no subject. Put each subject's images in a folder, or add a labels.csv."
)


@dataclass(frozen=True)
class Entry:
    place: str  # where the user finds it, for messages
    path: Path
    name: str  # the path from the source's folder, if it lies there
    subject_id: str
    labels: Mapping[str, str] = field(default_factory=dict)  # the other columns
    problem: str = ""  # why it cannot be imported
    id_origin: IdOrigin = "file"

    @property
    def is_guessed(self) -> bool:
        return self.id_origin == "file" and not self.problem


@dataclass(frozen=True)
class Listing:
    entries: list[Entry]
    companions: list[tuple[str, str]]  # the place and the reason, of files that lose no picture
    unlisted: list[tuple[str, str]]  # the same, of pictures that the folder's own labels file leaves out


def list_source(
    source: Path,
    subject_column: str | None = None,
    naming: ImportNaming | None = None,
    *,
    keeps_unnamed: bool = False,
) -> Listing:
    """By default a folder's own labels file wins over its names. Raises RefusedError.

    With `keeps_unnamed`, a row or a name that tells no subject is a picture with none, and no problem.
    """
    naming = naming or namings_for(source)[0]
    is_listed = naming == "labels" or (naming == "none" and not source.is_dir())
    labels = _labels_file_of(source) if is_listed else None
    if labels is None and subject_column:
        raise RefusedError(
            tr('No labels.csv is used that could hold the column "{subject_column}". Add one.').format(
                subject_column=subject_column
            )
        )
    if naming not in (*namings_for(source), "none"):
        lack = tr("{source} has no labels.csv.") if naming == "labels" else tr("{source} is not a folder.")
        advice = tr("Check the path, or take the subjects from elsewhere.")
        raise RefusedError(f"{lack.format(source=source)} {advice}")
    files = [it for it in files_under(source) if it.path != labels] if source.is_dir() else []
    unlisted = []
    if labels is None:
        entries = [_named_entry(source, it, naming, keeps_unnamed) for it in files if not it.is_harmless]
    else:
        entries = _listed_entries(labels, subject_column or "subject", naming, keeps_unnamed)
        listed = {_full(it.path) for it in entries}
        files = [it for it in files if _full(it.path) not in listed]
        reason = tr("{name} does not list it.").format(name=labels.name)
        unlisted = [(_place(source, it), reason) for it in files if not it.is_harmless]
    if not entries:
        raise RefusedError(
            tr("{source} holds no images. Check that it is the right one.").format(source=labels or source)
        )
    return Listing(entries, [(_place(source, it), it.problem) for it in files if it.is_harmless], unlisted)


def namings_for(source: Path) -> tuple[Naming, ...]:
    """Those that the source allows, the default first."""
    if not source.is_dir():
        return NAMINGS[:1]
    return NAMINGS if _labels_file_of(source) else NAMINGS[1:]


def label_columns(source: Path) -> list[str]:
    """The columns that could hold the subject. Raises RefusedError."""
    labels = _labels_file_of(source)
    if labels is None:
        return []
    with closing(read_table(labels, ["file"])) as rows:
        top = list(islice(rows, COLUMNS_WITHIN_ROWS))
    return list(dict.fromkeys(name for row in top for name in row.cells if name != "file"))


def _labels_file_of(source: Path) -> Path | None:
    if not source.is_dir():
        return source
    by_name = {path.name.casefold(): path for path in sorted(source.glob("*"))}
    return next((by_name[name] for name in LABELS_NAMES if name in by_name), None)


def _listed_entries(
    labels: Path, subject_column: str, naming: ImportNaming, keeps_unnamed: bool
) -> list[Entry]:
    subject_key = column_key(subject_column)
    is_nameless = naming == "none"
    rows = []
    cell_count = 0
    for row in read_table(labels, ["file"] if is_nameless else ["file", subject_column]):
        filled = {key: cell for key, cell in row.cells.items() if cell}
        if is_nameless:
            filled.pop(subject_key, None)  # kept as a label, an id would outlast its subject's erasure
        cell_count += len(filled)
        if cell_count > MAX_LABEL_CELLS:
            raise RefusedError(
                tr("{labels} has more than {limit:,} filled cells. Split it, or drop some columns.").format(
                    labels=labels, limit=MAX_LABEL_CELLS
                )
            )
        rows.append(Row(row.number, filled, row.overflows))
    return [_listed_entry(labels, row, subject_key, keeps_unnamed or is_nameless) for row in rows]


def _listed_entry(labels: Path, row: Row, subject_key: str, keeps_unnamed: bool) -> Entry:
    name = row.cells.get("file", "")
    subject_id = row.cells.get(subject_key, "")
    for cell in (name, subject_id):
        check_single_row(labels, row, cell)
    if row.overflows:
        problem = tr(
            "The row has more cells than the header. Put quotes around text that holds the separator."
        )
    elif not name or "\0" in name:
        problem = tr("The row names no file. Fill it in.")
    elif not subject_id:
        problem = "" if keeps_unnamed else tr("The row has no subject. Fill it in.")
    else:
        problem = id_problem(subject_id)
    others = {key: str(cell) for key, cell in row.cells.items() if key not in ("file", subject_key)}
    place = tr("{file}, row {row}").format(file=labels.name, row=row.number) + (f", {name}" if name else "")
    path = _locate(labels.parent, name)
    shown = path.relative_to(labels.parent) if path.is_relative_to(labels.parent) else path
    return Entry(place, path, str(shown), subject_id, others, problem, "labels" if subject_id else "none")


def _locate(folder: Path, name: str) -> Path:
    """Lists made on Windows have backslashes, and macOS stores accents apart from their letters."""
    forward = name.replace("\\", "/")
    spellings = (name, forward, *(unicodedata.normalize(form, forward) for form in ("NFC", "NFD")))
    return next((folder / it for it in spellings if os.path.lexists(folder / it)), folder / name)


def _full(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _place(folder: Path, file: FolderFile) -> str:
    return str(file.path.relative_to(folder))


def _named_entry(folder: Path, file: FolderFile, naming: ImportNaming, keeps_unnamed: bool) -> Entry:
    path = file.path
    place = _place(folder, file)
    entry = partial(Entry, place, path, place)
    if file.problem:
        return entry("", problem=file.problem)
    if naming == "none":
        return entry("", id_origin="none")
    if naming == "parent":
        return entry(_full(path).parent.name, id_origin="folder")
    if naming == "subfolder":
        subfolders = (it for it in Path(place).parts[:-1] if not is_device_folder_name(it))
        if subfolder := next(subfolders, None):
            return entry(subfolder, id_origin="folder")
    stem = path.name if path.suffix[1:].isdigit() else path.stem  # 0412.01 has no suffix
    if naming == "name":
        return entry(stem)
    if is_device_file_name(stem):  # or everybody would become the subject IMG
        return entry("", problem="" if keeps_unnamed else tr(_NO_SUBJECT), id_origin="none")
    numbered = _NUMBERED.fullmatch(stem)
    return entry(numbered[1] if numbered else stem, id_origin="prefix" if naming == "prefix" else "file")
