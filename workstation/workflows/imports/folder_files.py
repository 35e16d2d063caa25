"""Every file under a folder, but for what systems put there, and whether it holds a picture."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from workstation.capture.decoding.refusals import PhotoError
from workstation.capture.photos import RAW_SUFFIXES, SUFFIXES, read_photo
from workstation.support.translation import tr
from workstation.workflows.imports.exported_samples import SUBJECT_FILE
from workstation.workflows.imports.tables import ARCHIVE_SUFFIXES

_SYSTEM_NAME = re.compile(
    # Synology, QNAP and other file servers
    r"@eaDir|@tmp|@sharebin|[#@]recycle|[#~@]snapshots?|.*@Syno(?:EAStream|Resource)|SYNO(?:PHOTO|FILE)_.*|"
    r"\.?@__.*|@Recently-Snapshot|@Transcode|\.streams|\.recycle|"
    # Windows
    r"\$RECYCLE\.BIN|RECYCLE[RD]|System Volume Information|FOUND\.\d{3}|(?:eh)?thumbs(?:_vista)?\.db(?::.*)?|"
    r"desktop\.ini|.*[:\uf03a]Zone\.Identifier|~\$.*|AlbumArt(?:Small|_\{.*)\.jpg|"
    # macOS
    r"__MACOSX|\._.*|\.DS_Store|\.Apple.*|\.Spotlight-V100|\.fseventsd|\.TemporaryItems|\.localized|Icon\r|"
    r"\.DocumentRevisions-V100|Network Trash Folder|Temporary Items|TheVolumeSettingsFolder|"
    # Linux and Android
    r"lost\+found|LOST\.DIR|\.Trash.*|\.thumbnails|\.directory|\.~lock\..*|\.nomedia|\.pending-.*",
    re.I,
)
_NOTE_SUFFIX = re.compile(
    r"\.(?:txt|md|rst|log|[ct]sv|xlsx?|ods|json|xml|toml|ya?ml|ini|url|md5|sha\d+|xmp|aae|pp3|dop|html|py|sh)"
)
_DATABASE_NAME = re.compile(r".*(?:\.db|-wal|-shm|-journal)")
_NOTE_NAME = re.compile(r"(?:readme|licen[cs]e|copying|notes?|changelog|\w+sums)\b.*", re.I)
_TWIN_SUFFIXES = frozenset({*RAW_SUFFIXES, ".mov", ".mp4"})  # cameras save these beside a picture


@dataclass(frozen=True)
class FolderFile:
    path: Path
    problem: str = ""  # why it is not used
    is_harmless: bool = False  # no picture is lost with it


def files_under(folder: Path) -> Iterator[FolderFile]:
    """By name, a folder's own files first. It keeps its own stack, since a tree may be of any depth."""
    waiting = [(folder, os.path.realpath(folder))]
    visited: set[str] = set()
    while waiting:
        parent, real = waiting.pop()
        if real in visited:
            yield FolderFile(parent, tr("A link leads to this folder a second time."), is_harmless=True)
            continue
        visited.add(real)
        try:
            names = sorted(it.name for it in parent.iterdir() if not _SYSTEM_NAME.fullmatch(it.name))
        except OSError as error:
            problem = tr(
                "The folder cannot be read: {cause}. Check its permissions, or move it to a shorter path."
            )
            yield FolderFile(parent, problem.format(cause=error.strerror))
            continue
        paths = [parent / name for name in names if name != SUBJECT_FILE]  # that is read with its pictures
        picture_stems = {it.stem for it in paths if it.suffix.lower() in SUFFIXES}
        subfolders = []
        for path in paths:
            if path.name.startswith("."):
                yield _hidden(path)
            elif not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for too long a path)
                yield _file(path, picture_stems)
            elif path.is_symlink():
                subfolders.append((path, os.path.realpath(path)))
            else:
                subfolders.append((path, f"{real}{os.sep}{path.name}"))
        waiting += reversed(subfolders)


def _hidden(path: Path) -> FolderFile:
    if path.suffix == ".icloud":
        return FolderFile(path, tr("The file is still in iCloud. Download it."))
    return FolderFile(path, tr("It is hidden. To use it, take the dot from its name."), is_harmless=True)


def _file(path: Path, picture_stems: set[str]) -> FolderFile:
    suffix = path.suffix.lower()
    if suffix in _TWIN_SUFFIXES and path.stem in picture_stems:
        return FolderFile(path, tr("The picture of the same name is used in its place."), is_harmless=True)
    if suffix in SUFFIXES:
        return FolderFile(path)
    if suffix in ARCHIVE_SUFFIXES:
        return FolderFile(path, tr("This is an archive. Unpack it."))
    # To open and close a database that this process has open would drop SQLite's locks on it.
    if _DATABASE_NAME.fullmatch(path.name) or os.path.lexists(f"{os.path.realpath(path)}-wal"):
        return FolderFile(path, tr("It is part of a database."), is_harmless=True)
    try:
        read_photo(path)  # a picture may have any suffix, or none
    except PhotoError as error:
        if _NOTE_SUFFIX.fullmatch(suffix) or _NOTE_NAME.fullmatch(path.name):
            return FolderFile(path, tr("It holds no picture."), is_harmless=True)
        return FolderFile(path, str(error))
    return FolderFile(path)
