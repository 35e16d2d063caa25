"""The commands that need no database: `inspect` and `compare`."""

import csv
import itertools
import sys
from pathlib import Path

import click

from workstation.capture.photos import SUFFIXES, read_photo
from workstation.cli.detecting import finder_option, method_option
from workstation.cli.options import images_argument, json_option
from workstation.cli.output import SOME_INPUT_FAILED, CannotRunError, counted, say, say_json, warn, writing_to
from workstation.detection.records import Detection, Parameters
from workstation.matching.methods import method_named
from workstation.workflows.analysis import detect_original, reasons_of
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.errors import RefusedError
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
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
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


@click.command("compare")
@images_argument
@click.option(
    "--scores",
    "scores_path",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT.csv",
    help="Where to write first,second,score.",
)
@finder_option
@method_option
def compare_command(
    images: tuple[str, ...], scores_path: Path, parameters: Parameters, method_name: str
) -> None:
    """Score every pair of images once. Higher is more alike."""
    # `--scores *.jpg` is an easy slip, and would cost the first photo.
    if scores_path.suffix.lower() in SUFFIXES:
        raise CannotRunError(f"{scores_path} is an image's name. Give --scores a name that ends in .csv.")
    with writing_to(scores_path):
        scores_path.open("a").close()  # fail before the work, not after it
    names = list(dict.fromkeys(images))
    method = method_named(method_name)
    results = in_order(lambda name: method.describe(_usable_detection(name, parameters)), names)
    usable, descriptions = [], []
    for name, result in counted(results, len(names), "Reading"):
        if isinstance(result, Failure):
            warn(name, result.reason)
        else:
            usable.append(name)
            descriptions.append(result)
    scores = method.fit(descriptions).score_all_pairs(descriptions) if len(usable) > 1 else None
    with (
        writing_to(scores_path),
        scores_path.open("w", encoding="utf-8", errors="surrogateescape", newline="") as file,
    ):
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["first", "second", "score"])
        if scores is not None:
            for row, first in enumerate(usable):
                later = (f"{score:.6f}" for score in scores[row, row + 1 :].tolist())
                writer.writerows(zip(itertools.repeat(first), usable[row + 1 :], later))
    say(f"Compared {len(usable)} of {len(names)} images.", err=True)
    sys.exit(SOME_INPUT_FAILED if len(usable) < len(names) else 0)


def _usable_detection(name: str, parameters: Parameters) -> Detection:
    detection = detect_original(read_photo(name), parameters)
    if detection.status == "failed":
        raise RefusedError(" ".join(reasons_of(detection)))
    return detection
