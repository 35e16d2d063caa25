"""Arguments and options that several commands share."""

from pathlib import Path

import click

from workstation.support.settings import default_database_path

# Plain strings: output repeats a name as it was typed, and a missing file fails alone.
images_argument = click.argument("images", nargs=-1, required=True, metavar="IMAGE...")

db_option = click.option(
    "--db",
    "db_path",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="The database. By default crease.db in your data folder.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def database_path(db_path: Path | None) -> Path:
    return (db_path or default_database_path()).expanduser()
