"""The `annotations` commands: a training export out, corrections and keypoints back in."""

import sys
from functools import partial
from pathlib import Path

import click

from workstation.cli.options import db_option
from workstation.cli.output import SOME_INPUT_FAILED, say, show_progress, warn
from workstation.cli.unlocking import unlocked
from workstation.workflows.exports.annotation_export import ExportOptions, export_annotations
from workstation.workflows.exports.person_split import USUAL_SHARES, Split
from workstation.workflows.imports.annotation_import import import_corrections, read_corrections
from workstation.workflows.samples.roi_pictures import LEAST_ROI_PX, MOST_ROI_PX, RoiFormat


@click.group("annotations")
def annotations_command() -> None:
    """Export images, ROIs and geometry for training, or import corrections."""


@annotations_command.command("export")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
@click.option(
    "--roi-size",
    type=click.IntRange(LEAST_ROI_PX, MOST_ROI_PX),
    metavar="PIXELS",
    help="Make every ROI a square of this side. By default each is as large as in the image.",
)
@click.option("--colour/--grey", "--color/--gray", default=False, help="Of the ROIs. By default grey.")
@click.option(
    "--split",
    "shares",
    default=USUAL_SHARES,
    show_default=True,
    metavar="TRAIN/VALIDATION/TEST",
    help="Per cent of the people in each part. Two numbers leave out validation.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="Of the split.")
@db_option
def _export(
    folder: Path, roi_size: int | None, colour: bool, shares: str, seed: int, db_path: Path | None
) -> None:
    """Write images, masks, ROIs, COCO keypoints and a manifest to a new folder. They are not encrypted."""
    options = ExportOptions(RoiFormat(roi_size, colour), Split.parse(shares, seed))
    with unlocked(db_path) as desk:
        report = export_annotations(desk, folder, partial(show_progress, "Exporting:"), options)
    parts = ", ".join(f"{part} {count}" for part, count in report.subjects.items())
    summary = f"Exported {report.samples} samples and {report.rois} ROIs to {folder}. Subjects: {parts}."
    _finish(summary, report.problems)


@annotations_command.command("import")
@click.argument("source", type=click.Path(exists=True, path_type=Path), metavar="geometry.json|COCO.json|DIR")
@click.option("--replace", is_flag=True, help="Also where a sample is corrected or judged otherwise.")
@db_option
def _import(source: Path, replace: bool, db_path: Path | None) -> None:
    """Apply exported corrections, or moved COCO keypoints, to the samples with the same original image."""
    records = read_corrections(source)
    with unlocked(db_path) as desk:
        report = import_corrections(desk, records, partial(show_progress, "Correcting:"), replace=replace)
    counts = report.counts
    summary = (
        f"Applied the corrections and decisions of {counts['applied']} of {len(records)} samples. "
        f"{counts['unchanged']} had them already, {counts['skipped']} skipped."
    )
    if not records:
        summary = "No sample in that file is corrected, judged or labelled, so there is nothing to apply."
    if counts["conflict"]:
        summary += f" {counts['conflict']} are corrected or judged otherwise: --replace overwrites those."
    _finish(summary, report.problems)


def _finish(summary: str, problems: list[tuple[str, str]]) -> None:
    for name, reason in problems:
        warn(name, reason)
    say(summary)
    sys.exit(SOME_INPUT_FAILED if problems else 0)
