"""The `compare` command."""

import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from workstation.capture.photos import read_photo
from workstation.cli.matching_options import finder_option, method_option
from workstation.cli.options import images_argument
from workstation.cli.output import (
    SOME_INPUT_FAILED,
    check_replaceable,
    counted,
    say,
    show_progress,
    warn,
    writing_to,
)
from workstation.detection.records import Parameters
from workstation.matching.methods import ALL_ROIS, method_named
from workstation.support.csv_escaping import csv_cell, defused
from workstation.support.private_files import replacing
from workstation.workflows.samples.describing import Request, read_pictures

_HEADER = "first,second,score\n"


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
    check_replaceable(scores_path, "an earlier comparison", _holds_scores)  # `--scores *.jpg` is an easy slip
    names = list(dict.fromkeys(images))
    method = method_named(method_name)
    need = method.name, ALL_ROIS

    def request_of(name: str) -> Request:
        return Request(read_photo(name), parameters, {need: method})

    usable = []
    descriptions = []
    with closing(read_pictures(names, request_of)) as results:
        for name, reading in counted(results, len(names), "Reading"):
            if reading.failure:
                warn(name, reading.failure)
            else:
                usable.append(name)
                descriptions.append(reading.descriptions[need])

    progress = partial(show_progress, "Comparing:")
    scores = method.fit(descriptions).score_all_pairs(descriptions, progress) if len(usable) > 1 else None
    with (
        writing_to(scores_path),
        replacing(scores_path) as draft,
        draft.open("w", encoding="utf-8", errors="surrogateescape", newline="") as file,
    ):
        file.write(_HEADER)
        cells = [csv_cell(defused(name)) for name in usable]
        if scores is not None:
            for row, first in enumerate(cells):
                later = zip(cells[row + 1 :], scores[row, row + 1 :].tolist(), strict=True)
                file.writelines(f"{first},{second},{score:.6f}\n" for second, score in later)
    say(f"Compared {len(usable)} of {len(names)} images.", err=True)
    sys.exit(SOME_INPUT_FAILED if len(usable) < len(names) else 0)


def _holds_scores(path: Path) -> bool:
    with path.open("rb") as file:
        header = file.readline(len(_HEADER))
    return header.rstrip() == _HEADER.rstrip().encode()  # it may have been saved again with any line end
