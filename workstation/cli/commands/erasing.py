"""The commands that remove people: `erase`, and `retention`, which says who is due."""

import os
import sys
from pathlib import Path

import click

from workstation.cli.options import db_option, json_option
from workstation.cli.output import CannotRunError, say, say_json
from workstation.cli.unlocking import unlocked
from workstation.storage.records import Copy, CopyKind
from workstation.workflows.access.roles import Duty, require
from workstation.workflows.recognition.identification import claimed_subject_key
from workstation.workflows.subjects import erasure

_KINDS: dict[CopyKind, str] = {
    "backup": "backup",
    "export": "export",
    "annotations": "export of geometry and ROIs",
    "evaluation": "evaluation",
    "replaced": "file kept by a restore",
    "merged": "other desk's database",
}


@click.command("erase")
@click.argument("subject")
@click.option("--yes", is_flag=True, help="Do not ask. Erasure cannot be undone.")
@db_option
def erase_command(subject: str, yes: bool, db_path: Path | None) -> None:
    """Erase a subject for good, and list the backups and exports that still hold them."""
    if not yes and not sys.stdin.isatty():
        raise CannotRunError("Erasure cannot be undone. Add --yes to confirm it.")
    with unlocked(db_path) as desk:
        require(desk, Duty.ERASE)  # before any question
        key = claimed_subject_key(desk, subject)
        if not yes:
            click.confirm(f"Erase {subject!r} and all their samples for good?", abort=True, err=True)
        mentioned_by = erasure.subjects_mentioning(desk, key)
        done = erasure.erase(desk, key)
    say(f"Erased {subject}. Samples removed: {done.sample_count}.")
    say_copies(done.copies)
    if mentioned_by:
        say("The notes or labels of these subjects hold the erased id or name. Check and edit them:")
    for subject_id in mentioned_by:
        say(f"  {subject_id}")
    if done.unassigned_count:
        say(f"Pictures with no subject, which may show them: {done.unassigned_count}. Check them in Review.")
    if not done.is_wiped:
        say("Another program still reads the old pages. They are overwritten when it is done.", err=True)


def say_copies(copies: list[Copy]) -> None:
    if copies:
        say("These earlier copies still hold erased data. Delete or replace them:")
    for copy in copies:
        about = f"{_KINDS[copy.kind]}, {copy.made_at[:10]}"
        drafts = erasure.drafts_of(copy)
        if os.path.lexists(copy.path):
            say(f"  {copy.path} ({about})")
        elif not drafts:
            say(f"  {copy.path} ({about}; not there now: deleted, moved, never finished, or on another disk)")
        for draft in drafts:
            say(f"  {draft} ({about}; unfinished)")


@click.command("retention")
@click.option("--days", type=int, metavar="N", help="Set the period, from the latest consent. 0 is no limit.")
@db_option
@json_option
def retention_command(days: int | None, db_path: Path | None, as_json: bool) -> None:
    """List the subjects who are due for erasure."""
    with unlocked(db_path) as desk:
        is_lifted = days == 0 and erasure.retention_days(desk) is not None
        if days is not None:
            erasure.set_retention_days(desk, days or None)
        days = erasure.retention_days(desk)
        due = erasure.due_for_erasure(desk)
    if is_lifted:
        say("The limit is lifted: nobody becomes due for erasure.", err=True)
    period = f"Retention in days: {days}. Due for erasure: {len(due)}."
    say(period if days else "No retention period is set. Set one with --days.", err=True)
    for subject in due:
        if as_json:
            say_json({"subject": subject.id, "samples": subject.sample_count})
        else:
            say(subject.id)
