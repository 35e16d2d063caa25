"""The `annotations` commands: geometry and ROIs out, corrections back in."""

import sys
from functools import partial
from pathlib import Path

import click

from workstation.cli.options import db_option
from workstation.cli.output import SOME_INPUT_FAILED, say, show_progress, warn
from workstation.cli.unlocking import unlocked
from workstation.workflows.exports.annotation_export import export_annotations
from workstation.workflows.imports.annotation_import import import_corrections, read_corrections


@click.group("annotations")
def annotations_command() -> None:
    """Export geometry and ROIs, or import exported corrections."""


@annotations_command.command("export")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
@db_option
def _export(folder: Path, db_path: Path | None) -> None:
    """Write JSON, COCO keypoints and ROI pictures to a new folder. They are not encrypted."""
    with unlocked(db_path) as desk:
        report = export_annotations(desk, folder, partial(show_progress, "Exporting:"))
    _finish(f"Exported {report.samples} samples and {report.rois} ROIs to {folder}.", report.problems)


@annotations_command.command("import")
@click.argument("source", type=click.Path(exists=True, path_type=Path), metavar="geometry.json|DIR")
@click.option("--replace", is_flag=True, help="Also where a sample is corrected or judged otherwise.")
@db_option
def _import(source: Path, replace: bool, db_path: Path | None) -> None:
    """Apply exported corrections to the samples with the same original image."""
    records = read_corrections(source)
    with unlocked(db_path) as desk:
        report = import_corrections(desk, records, partial(show_progress, "Correcting:"), replace=replace)
    counts = report.counts
    summary = (
        f"Applied the corrections and decisions of {counts['applied']} of {len(records)} samples. "
        f"{counts['unchanged']} had them already, {counts['skipped']} skipped."
    )
    if not records:
        summary = "No sample in that export is corrected or judged, so there is nothing to apply."
    if counts["conflict"]:
        summary += f" {counts['conflict']} are corrected or judged otherwise: --replace overwrites those."
    _finish(summary, report.problems)


def _finish(summary: str, problems: list[tuple[str, str]]) -> None:
    for name, reason in problems:
        warn(name, reason)
    say(summary)
    sys.exit(SOME_INPUT_FAILED if problems else 0)
