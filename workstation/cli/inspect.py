"""The `inspect` command."""

import sys
from pathlib import Path

import click

from workstation.capture.photos import read_photo
from workstation.cli.detecting import finder_option
from workstation.cli.options import images_argument, json_option
from workstation.cli.output import SOME_INPUT_FAILED, counted, say, say_json, writing_to
from workstation.detection.records import Detection, Parameters
from workstation.private_files import make_private_folder
from workstation.workflows.analysis import detect_original, reasons_of
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.stage_pictures import stems_for, write_stage_pictures


@click.command("inspect")
@images_argument
@json_option
@click.option(
    "--pictures",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write a picture of each stage there. These are not encrypted.",
)
@finder_option
def inspect_command(
    images: tuple[str, ...], as_json: bool, folder: Path | None, parameters: Parameters
) -> None:
    """Find the fingers and creases in each image."""
    if folder:
        with writing_to(folder):
            make_private_folder(folder)
    stems = stems_for(images) if folder else {}
    results = in_order(lambda name: detect_original(read_photo(name), parameters), images)
    some_failed = False
    for name, result in counted(results, len(images), "Inspecting"):
        if folder and not isinstance(result, Failure):
            with writing_to(folder):
                write_stage_pictures(result, folder, stems[name])
        if as_json:
            say_json({"file": name, **_record(result)})
        else:
            say(f"{name}: {_summary(result)}")
        some_failed |= isinstance(result, Failure) or result.status == "failed"
    sys.exit(SOME_INPUT_FAILED if some_failed else 0)


def _record(result: Detection | Failure) -> dict[str, object]:
    if isinstance(result, Failure):
        return {"status": "failed", "reasons": [result.reason], "side": None, "fingers": []}
    fingers = [
        {"name": finger.name, "creases": [[round(float(c), 2) for c in it.point] for it in finger.creases]}
        for finger in result.fingers
    ]
    return {
        "status": result.status,
        "reasons": reasons_of(result),
        "side": result.side,
        "fingers": fingers,
        "finder": result.hand.finder,
        "quality": round(float(result.quality), 3),
    }


def _summary(result: Detection | Failure) -> str:
    if isinstance(result, Failure):
        return f"failed. {result.reason}"
    side = [f"{result.side} hand"] if result.side else []
    found = ", ".join([result.status, *side, *(finger.name for finger in result.fingers)])
    return " ".join([f"{found}.", *reasons_of(result)])
