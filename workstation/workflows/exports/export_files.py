"""What every export needs: a new private folder that appears whole, and tables."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from workstation.support.csv_escaping import as_text
from workstation.support.private_files import make_private_folder, scratch_folder, write_private
from workstation.support.translation import tr
from workstation.workflows.errors import RefusedError
from workstation.workflows.exports.file_names import safe_name

INNER_FOLDER = "export"


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yields a draft, which takes the folder's name at the end. Raises RefusedError."""
    try:
        folder = folder.resolve()
        if folder.exists() and any(folder.iterdir()):
            raise RefusedError(tr("{folder} is not empty. Name a new folder.").format(folder=folder))
        folder.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(folder.parent / safe_name(folder.name)) as scratch:
            draft = scratch / INNER_FOLDER
            make_private_folder(draft)
            witness = draft / "unfinished"
            witness.touch(mode=0o600)
            yield draft
            witness.unlink()  # fails if the draft was removed meanwhile, and only its later part written anew
            draft.replace(folder)
    except OSError as error:
        raise RefusedError(
            tr("Cannot write {folder}: {cause}. Choose another place.").format(
                folder=folder, cause=error.strerror
            )
        ) from error


def write_table(path: Path, first_columns: Sequence[str], rows: list[dict[str, str]], encoding: str) -> None:
    columns = list(dict.fromkeys([*first_columns, *(column for row in rows for column in row)]))
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)  # so that no other separator can split a cell
    writer.writerow(map(as_text, columns))
    writer.writerows([as_text(row.get(column, "")) for column in columns] for row in rows)
    write_private(path, text.getvalue().encode(encoding, errors="backslashreplace"))
