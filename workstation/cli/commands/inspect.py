"""The `inspect` command."""

import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import click

from workstation.capture.photos import read_photo
from workstation.cli.matching_options import finder_option
from workstation.cli.options import images_argument, json_option
from workstation.cli.output import SOME_INPUT_FAILED, CannotRunError, counted, say, say_json, writing_to
from workstation.detection.fingers.rois import darkest_line_point
from workstation.detection.records import Detection, Palm, Parameters
from workstation.support.private_files import make_private_folder
from workstation.workflows.batch import Failure
from workstation.workflows.processes import in_processes
from workstation.workflows.samples.analysis import detect_original, reasons_of
from workstation.workflows.samples.stage_pictures import (
    foreign_files,
    stage_pictures,
    stems_for,
    write_stage_pictures,
)

Record = dict[str, Any]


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
    """Find the fingers, their creases and the palm in each image."""
    stems = stems_for(images) if folder else {}
    if folder:
        with writing_to(folder):
            make_private_folder(folder)
            foreign = [path for stem in stems.values() for path in foreign_files(folder, stem)]
        if foreign:
            raise CannotRunError(f"{foreign[0]} exists, and is not a stage's picture. Choose another folder.")
    some_failed = False
    with closing(in_processes(partial(_inspected, parameters, folder is not None), images)) as results:
        for name, result in counted(results, len(images), "Inspecting"):
            record, pictures = (_failed(result.reason), {}) if isinstance(result, Failure) else result
            if folder and pictures:
                with writing_to(folder):
                    write_stage_pictures(pictures, folder, stems[name])
            if as_json:
                say_json({"file": name, **record})
            else:
                say(f"{name}: {_summary(record)}")
            some_failed |= record["status"] == "failed"
    sys.exit(SOME_INPUT_FAILED if some_failed else 0)


def _inspected(parameters: Parameters, with_pictures: bool, name: str) -> tuple[Record, dict[str, bytes]]:
    detection = detect_original(read_photo(name), parameters)
    return _record(detection), stage_pictures(detection) if with_pictures else {}


def _failed(reason: str) -> Record:
    return {"status": "failed", "reasons": [reason], "side": None, "fingers": [], "palm": None}


def _record(result: Detection) -> Record:
    fingers = [
        {
            "name": finger.name,
            "creases": [[round(c, 2) for c in darkest_line_point(finger, it)] for it in finger.creases],
            "middles": [[round(c, 2) for c in it.point] for it in finger.creases],
        }
        for finger in result.fingers
    ]
    return {
        "status": result.status,
        "reasons": reasons_of(result),
        "side": result.side,
        "fingers": fingers,
        "palm": _palm_record(result.palm) if result.palm else None,
        "finder": result.hand.finder,
        "quality": round(float(result.quality), 3),
    }


def _palm_record(palm: Palm) -> Record:
    return {"corners": palm.box.corners.round(2).tolist(), "placed_by": palm.placed_by}


def _summary(record: Record) -> str:
    side = [f"{record['side']} hand"] if record["side"] else []
    palm = ["palm"] if record["palm"] else []
    found = ", ".join([record["status"], *side, *(finger["name"] for finger in record["fingers"]), *palm])
    return " ".join([f"{found}.", *record["reasons"]])
