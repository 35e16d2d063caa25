"""Keeping an erased person's pictures from coming back."""

from pathlib import Path

from workstation.storage.database import Connection


def check_not_erased(connection: Connection, original: bytes, path: Path | None = None) -> None:
    """Raises RefusedError. `path` is where the picture was read, which may lie in an export."""
