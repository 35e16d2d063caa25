"""What can go wrong with the file of an exported table, as refusals."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workstation.support.spreadsheets import TableError, check_table_name
from workstation.support.translation import tr
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError


@contextmanager
def checked_table(desk: Desk, path: Path) -> Iterator[None]:
    """Write the table inside. Raises RefusedError."""
    try:
        check_table_name(path)
        if path.exists() and path.samefile(desk.database.path):
            raise RefusedError(tr("{path} is the database itself. Choose another name.").format(path=path))
        yield
    except TableError as error:
        raise RefusedError(str(error)) from error
    except OSError as error:
        failed = tr("Cannot write {path}: {cause}. Choose another place.")
        raise RefusedError(failed.format(path=path, cause=error.strerror)) from error
