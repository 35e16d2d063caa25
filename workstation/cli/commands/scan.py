"""The `scan` and `scanners` commands."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import click

from workstation.capture.scanner.records import Device, Fault, ScannerError, Settings, why_no_scanner
from workstation.capture.scanner.scan_picture import is_scan
from workstation.capture.scanner.scanning import Scanner
from workstation.cli.output import CannotRunError, check_replaceable, say, say_json, show_progress, writing_to
from workstation.support.private_files import write_private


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
@click.option(
    "--device", metavar="D", help="A name from `crease scanners`. By default the first local scanner."
)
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
    with _scanner() as scanner:
        settings = Settings(mirror=mirror, options=options)
        scan = scanner.scan(Device(device) if device else None, settings, _show_share)
        for note in scan.notes:
            say(note, err=True)
        with writing_to(out):
            write_private(out, scan.png)
        say(f"Scanned {out}" + (f" at {scan.dpi:g} dpi." if scan.dpi else "."), err=True)


@click.command("scanners")
@click.option("--search", is_flag=True, help="Search the network too. Many newer USB scanners need this.")
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
def scanners_command(search: bool, as_json: bool) -> None:
    """List scanners by the names that `scan --device` takes."""
    with _scanner() as scanner:
        devices = scanner.devices(network=search)
    for device in devices:
        if as_json:
            say_json(asdict(device) | {"camera": device.is_camera})
        else:
            say(f"{device.name}\t{device.label}" + ("\tcamera" if device.is_camera else ""))
    if fault := why_no_scanner(devices, network=search):
        say(_advice(ScannerError(fault)), err=True)


@contextmanager
def _scanner() -> Iterator[Scanner]:
    try:
        with Scanner(on_wait=_say_waiting) as scanner:
            yield scanner
    except ScannerError as error:
        raise click.ClickException(_advice(error)) from error


def _advice(error: ScannerError) -> str:
    if error.fault in (Fault.NO_SCANNER, Fault.NOT_FOUND):
        return f"{error} Run `crease scanners --search`, and give a name from it to `crease scan --device`."
    return str(error)


def _say_waiting() -> None:
    say("Waiting for the scanner to finish its last scan.", err=True)


def _show_share(share: float | None) -> None:
    show_progress("Scanning:", int(100 * (share or 0)), 100)
