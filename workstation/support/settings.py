"""Where Crease keeps its files, and the choices that it remembers. Nothing personal belongs here."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_config_path, user_data_path

from workstation.support.private_files import make_private_folder, write_private


def default_database_path() -> Path:
    return user_data_path("crease", appauthor=False) / "crease.db"


def own_translations_folder() -> Path:
    """Where a translator tries a catalogue."""
    return user_data_path("crease", appauthor=False) / "translations"


def recall_setting(name: str) -> Any:
    """None if it was never set."""
    return _read().get(name)


def remember_setting(name: str, value: Any) -> None:
    """Takes any JSON value. On a read-only home the choice is merely forgotten."""
    with suppress(OSError):
        make_private_folder(_path().parent)
        write_private(_path(), json.dumps(_read() | {name: value}, indent=2).encode())


def _path() -> Path:
    return user_config_path("crease", appauthor=False) / "settings.json"


def _read() -> dict[str, Any]:
    try:
        settings = json.loads(_path().read_bytes())
    except (OSError, ValueError):
        return {}
    return settings if isinstance(settings, dict) else {}
