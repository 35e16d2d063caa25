"""Keeping track of people's data that leaves the database, so that an erasure can say where it is."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workstation.evaluation.reporting.file_names import NAMES as EVALUATION_FILES
from workstation.storage import audit, copies
from workstation.storage.errors import StorageError
from workstation.storage.records import CopyKind
from workstation.support.private_files import DRAFT_NAME, is_noted, remove_draft
from workstation.workflows.access.roles import Duty, require
from workstation.workflows.desk import Desk
from workstation.workflows.exports.export_files import INNER_FOLDER
from workstation.workflows.exports.file_names import safe_name

STILL_FOR_S = 2.0  # a draft that nothing has written to for so long has no writer


@contextmanager
def recording(
    desk: Desk, kind: CopyKind, path: Path, subject_key: int | None = None, *, contents: str = ""
) -> Iterator[None]:
    """The copy is noted before it is written: an erasure or a crash meanwhile must not hide it.

    Anyone may back up, since a backup is encrypted. Every other copy is an export. Raises NotAllowedError.
    """
    if kind != "backup":
        require(desk, Duty.EXPORT)
    operator = desk.operator  # the desk may be handed over meanwhile
    with desk.database.writing() as connection:
        key = copies.add(connection, kind, path, subject_key)
    try:
        yield
    except BaseException:
        with suppress(StorageError), desk.database.writing() as connection:
            copies.remove(connection, key)
        raise
    with desk.database.writing() as connection:
        copies.settle(connection, key)
        if kind == "backup":
            audit.add(connection, operator, "backup", "", subject_key, None)
        else:
            exported = audit.Change("exported", contents or kind, contents or kind)
            audit.add(connection, operator, "export", "", subject_key, None, [exported])


def remove_unfinished_copies(desk: Desk) -> None:
    """Drafts beside recorded copies that no note leads to: version 0.1's, and those on a disk that was away.

    Call it before an erasure, which forgets the copies of one person. Never raises.
    """
    names_by_folder: dict[Path, set[str]] = defaultdict(set)
    with suppress(StorageError), desk.database.reading() as connection:
        for copy, _, _ in copies.described(connection):
            if copy.kind == "evaluation":
                names_by_folder[copy.path].update(EVALUATION_FILES)
            elif copy.kind in ("backup", "export", "annotations"):
                names_by_folder[copy.path.parent].add(copy.path.name)
    for folder, names in names_by_folder.items():
        with suppress(OSError):
            for path in list(folder.iterdir()):
                if _is_unnoted_draft(path, names) and _is_still(path):
                    remove_draft(path)


def _is_unnoted_draft(path: Path, names: set[str]) -> bool:
    if not (found := DRAFT_NAME.fullmatch(path.name)) or is_noted(found[2]) or path.is_symlink():
        return False
    if not path.is_dir():
        return found[1] in names
    is_ours = found[1] in map(safe_name, names) and not found[3]
    return is_ours and all(it.name == INNER_FOLDER for it in path.iterdir())


def _is_still(draft: Path) -> bool:
    """Its writer holds no lock that this program could see, so it is watched."""
    changed_s = _last_change_s(draft)
    if (age_s := time.time() - changed_s) >= STILL_FOR_S:
        return True
    time.sleep(STILL_FOR_S - max(age_s, 0))
    return _last_change_s(draft) == changed_s


def _last_change_s(draft: Path) -> float:
    return max(it.lstat().st_mtime for it in (draft, *draft.rglob("*")))
