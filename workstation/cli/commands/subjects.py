"""The commands about people's records: `subjects` and `duplicates`."""

from functools import partial
from pathlib import Path

import click

from workstation.cli.options import db_option, json_option
from workstation.cli.output import say, say_json, show_progress
from workstation.cli.unlocking import unlocked
from workstation.workflows.recognition.duplicates import find_duplicates
from workstation.workflows.recognition.screening import likeness


@click.command("subjects")
@json_option
@db_option
def subjects_command(as_json: bool, db_path: Path | None) -> None:
    """List the subjects, and how many samples each has."""
    with unlocked(db_path) as desk:
        subjects = desk.subjects()
    for subject in subjects:
        if as_json:
            say_json({"subject": subject.id, "samples": subject.sample_count})
        else:
            say(f"{subject.id}\t{subject.sample_count}")


@click.command("duplicates")
@json_option
@db_option
def duplicates_command(as_json: bool, db_path: Path | None) -> None:
    """List the pairs of subjects that look like one hand, the most alike first.

    A strong likeness stays listed although the two were judged to be different people.
    """
    with unlocked(db_path) as desk:
        pairs = find_duplicates(desk, partial(show_progress, "Searching:"))
    for pair in pairs:
        if as_json:
            record = {"first": pair.first.id, "second": pair.second.id, "score": pair.score}
            more = {"likeness": likeness(pair.score), "judged_different": pair.is_judged_different}
            say_json(record | more)
        else:
            remark = ", though judged different" if pair.is_judged_different else ""
            say(f"{pair.first.id}\t{pair.second.id}\t{pair.score:.1f}\t{likeness(pair.score)}{remark}")
    if not pairs:
        say("No two subjects look like one hand.", err=True)
