"""The `desktop` commands, which follow the freedesktop.org Desktop Entry Specification."""

import re
import sys
from importlib.resources import files
from pathlib import Path

import click
import platformdirs

from workstation.cli.output import CannotRunError, say, writing_to


@click.group("desktop")
def desktop_command() -> None:
    """Add Crease to your applications menu, or remove it."""
    if sys.platform in ("darwin", "win32"):
        raise CannotRunError("Menu entries are for Linux desktops. Start Crease with `crease`.")


@desktop_command.command("install")
def install_command() -> None:
    """Install the menu entry and the icon, for this user."""
    entry = (files("workstation.desktop") / "crease.desktop").read_text("utf-8")
    # A desktop's PATH is not the shell's, so the entry names this very Python.
    entry = entry.replace("Exec=crease", f"Exec={_quoted(sys.executable)} -P -m workstation")
    _write(_icon_path(), (files("workstation.resources") / "icon.svg").read_bytes())
    _write(_entry_path(), entry.encode())
    say(f"Crease is in your applications menu ({_entry_path()}).", err=True)


@desktop_command.command("remove")
def remove_command() -> None:
    """Remove the menu entry and the icon. Databases and settings stay."""
    for path in (_entry_path(), _icon_path()):
        with writing_to(path):
            path.unlink(missing_ok=True)
    say("Crease is no longer in your applications menu.", err=True)


def _entry_path() -> Path:
    return platformdirs.user_data_path() / "applications" / "crease.desktop"


def _icon_path() -> Path:
    return platformdirs.user_data_path() / "icons" / "hicolor" / "scalable" / "apps" / "crease.svg"


def _write(path: Path, content: bytes) -> None:
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _quoted(argument: str) -> str:
    """Escaped twice, as the specification asks: as an argument, then as a string value."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", argument)
    return '"' + escaped.replace("\\", "\\\\").replace("%", "%%") + '"'
