"""The `scan` command."""

from pathlib import Path

import click

from workstation.capture.scan_picture import is_scan
from workstation.capture.scanner import Device, Scanner, ScannerError, Settings
from workstation.cli.output import CannotRunError, check_replaceable, say, show_progress, writing_to
from workstation.private_files import write_private


def _parse_options(
    _context: click.Context, _option: click.Parameter, typed: tuple[str, ...]
) -> dict[str, str]:
    options = {}
    for pair in typed:
        name, equals, value = pair.partition("=")
        if not name or not equals:
            raise click.BadParameter(f"{pair} is not NAME=VALUE, as resolution=300 is.")
        options[name] = value
    return options


@click.command("scan")
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path), metavar="OUT.png")
@click.option("--device", metavar="D", help="SANE's name for the scanner. By default the first local one.")
@click.option(
    "--option",
    "options",
    multiple=True,
    metavar="K=V",
    callback=_parse_options,
    help="A scanner option by python-sane's name, such as resolution=300 or br_x=150.",
)
@click.option("--mirror", is_flag=True, help="For a scanner that swaps left and right.")
def scan_command(out: Path, device: str | None, options: dict[str, str], mirror: bool) -> None:
    """Scan to a PNG file, which is not encrypted."""
    if out.suffix.lower() != ".png":
        raise CannotRunError(f"A scan is a PNG file. Name it {out.stem}.png.")
    check_replaceable(out, "an earlier scan", is_scan)
    try:
        with Scanner() as scanner:
            settings = Settings(mirror=mirror, options=options)
            scan = scanner.scan(Device(device) if device else None, settings, _show_share)
    except ScannerError as error:
        raise click.ClickException(str(error)) from error
    for note in scan.notes:
        say(note, err=True)
    with writing_to(out):
        write_private(out, scan.png)
    say(f"Scanned {out}" + (f" at {scan.dpi:g} dpi." if scan.dpi else "."), err=True)


def _show_share(share: float | None) -> None:
    show_progress("Scanning:", int(100 * (share or 0)), 100)
