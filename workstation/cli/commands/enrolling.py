"""The commands that add samples: `enroll` and `import`."""

import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import click

from workstation.cli.matching_options import finder_option
from workstation.cli.options import db_option, images_argument
from workstation.cli.output import SOME_INPUT_FAILED, counted, say, warn
from workstation.cli.source_options import say_unused, subject_from_or_none_option
from workstation.cli.unlocking import unlocked
from workstation.detection.records import Parameters
from workstation.workflows.batch import Failure
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.imports.import_sources import Entry, ImportNaming, list_source
from workstation.workflows.imports.importing import ImportTally, import_entries
from workstation.workflows.recognition.enrollment import (
    UNCHECKABLE,
    Batch,
    ConcernError,
    Enrollment,
    describe,
)
from workstation.workflows.recognition.overruling import needs_supervisor
from workstation.workflows.recognition.unattended import each_file, enroll_unattended, judge_for, samples_in
from workstation.workflows.samples.analysis import Analysis, reasons_of
from workstation.workflows.typed_text import clean_consent_note, clean_name, clean_subject_id
from workstation.workflows.visits.listed_people import MOST_MEANT, ids_meant_by

consent_option = click.option(
    "--consent",
    "consent_note",
    required=True,
    metavar="NOTE",
    callback=lambda _context, _option, note: clean_consent_note(note),
    help="What the person agreed to, and how. Stored with the time and your login name.",
)


@click.command("enroll")
@click.argument("subject", callback=lambda _context, _argument, typed: clean_subject_id(typed))
@images_argument
@consent_option
@click.option(
    "--force", is_flag=True, help="Store a likely duplicate or mismatch for review. It vouches for nothing."
)
@click.option(
    "--other-hand",
    is_flag=True,
    help="Vouch that a hand which cannot be checked against the subject's samples is theirs.",
)
@click.option(
    "--name",
    "person_name",
    default="",
    metavar="NAME",
    callback=lambda _context, _option, typed: clean_name(typed),
    help="The name of a subject who has none yet.",
)
@click.option(
    "--new-id",
    is_flag=True,
    help="Do not warn that SUBJECT is a listed person's name, or their id in another letter case.",
)
@db_option
@finder_option
def enroll_command(
    subject: str,
    images: tuple[str, ...],
    consent_note: str,
    force: bool,
    other_hand: bool,
    person_name: str,
    new_id: bool,
    db_path: Path | None,
    parameters: Parameters,
) -> None:
    """Add images or videos of one subject's hands. Creates the database if there is none."""
    some_failed = False
    with unlocked(db_path, parameters, create=True) as desk:
        if not new_id:
            _warn_of_stray(desk, subject)
        batch = Batch(desk)
        judge = batch.judge(judge_for(force=force, other_hand=other_hand))
        found = each_file(lambda path: samples_in(path, parameters), images)
        for name, samples in counted(found, len(images), "Enrolling"):
            refusal = "not enrolled."
            try:
                if isinstance(samples, Failure):
                    raise RefusedError(samples.reason)
                for analysis in samples:  # a refusal ends a video: a poorer frame might slip past the check
                    enrollment = enroll_unattended(
                        desk, subject, analysis, Path(name), consent_note, judge, name=person_name
                    )
                    batch.note(enrollment)
                    say(f"{name}: {_describe(enrollment, analysis)}")
                    refusal = "its other frames are not enrolled."
            except RefusedError as error:
                warn(name, f"{refusal} {error}{_advice(desk, error)}")
                some_failed = True
    sys.exit(SOME_INPUT_FAILED if some_failed else 0)


def _warn_of_stray(desk: Desk, subject_id: str) -> None:
    """It is no refusal: letter case counts in an id, and scripts rely on that."""
    if meant := ids_meant_by(desk, subject_id):
        warn(
            subject_id,
            f"this makes a new subject, though it may mean {' or '.join(meant[:MOST_MEANT])}, listed by that "
            "name or in another letter case. If so, change the id or merge the records on the Subjects page. "
            "If not, --new-id says so.",
        )


def _advice(desk: Desk, error: RefusedError) -> str:
    if not isinstance(error, ConcernError):
        return ""
    if any(needs_supervisor(desk, it) for it in error.concerns):
        return " Check the id, or ask a supervisor to add --force."
    return " Check the id, or add --force."


def _describe(enrollment: Enrollment, analysis: Analysis) -> str:
    subject = enrollment.subject.id
    if enrollment.is_vouched_now:
        return f"already enrolled for {subject}, and now vouched for."
    if not enrollment.is_new:
        return f"already enrolled for {subject}."
    done = f"enrolled as sample {enrollment.subject.sample_count} of {subject}."
    if enrollment.is_unmoved:
        done += " The hand has not moved since an earlier sample, so it counts once. Have it lifted."
    if doubts := reasons_of(analysis.detection):
        done = " ".join([done, "Doubtful, and queued for review:", *doubts])
    if enrollment.flagged:
        done = " ".join([done, "Flagged for review:", *map(describe, enrollment.flagged)])
    if any(it.kind in UNCHECKABLE for it in enrollment.flagged):
        done += (
            " It names nobody yet. If it is theirs, repeat this with --other-hand, or accept it in Review."
        )
    return done


@click.command("import")
@click.argument("source", type=click.Path(exists=True, path_type=Path), metavar="LABELS.csv|FOLDER")
@consent_option
@click.option("--subject-column", metavar="NAME", help="The column of subject ids.  [default: subject]")
@subject_from_or_none_option
@click.option(
    "--keep-unnamed",
    is_flag=True,
    help="Store a picture whose row or name tells no subject with none, instead of skipping it.",
)
@db_option
@finder_option
def import_command(
    source: Path,
    consent_note: str,
    subject_column: str | None,
    subject_from: ImportNaming | None,
    keep_unnamed: bool,
    db_path: Path | None,
    parameters: Parameters,
) -> None:
    """Store the images of a labels file (CSV or xlsx) or a folder. A rerun adds nothing."""
    listing = list_source(source, subject_column, subject_from, keeps_unnamed=keep_unnamed)
    entries = listing.entries
    say_unused(str(source), listing)
    with unlocked(db_path, parameters, create=True) as desk:
        try:
            counts = _import(desk, entries, consent_note).counts
        except KeyboardInterrupt:
            say("Stopped. What was stored is kept: run the same command again to go on.", err=True)
            raise
    stored = counts["ok"] + counts["doubtful"] + counts["failed"]
    say(
        f"Stored {stored} of {len(entries)} images: {counts['ok']} ok, {counts['doubtful']} doubtful, "
        f"{counts['failed']} failed. {counts['known']} were stored before, {counts['skipped']} skipped."
    )
    if counts["unassigned"]:
        say(f"Stored with no subject: {counts['unassigned']}. They wait in Review, and are never searched.")
    if listing.companions:
        say(f"Other files, skipped with no picture lost: {len(listing.companions)}.")
    if counts["erased"]:
        say(f"Of those skipped, left out as pictures of people who were erased: {counts['erased']}.")
    if counts["relabelled"]:
        say(f"Stored samples that took new labels: {counts['relabelled']}.")
    if counts["flagged"]:
        say(f"Flagged for review: {counts['flagged']}. `crease duplicates` lists the likely duplicates.")
    sys.exit(SOME_INPUT_FAILED if counts["failed"] or counts["skipped"] else 0)


def _import(desk: Desk, entries: Sequence[Entry], consent_note: str) -> ImportTally:
    tally = ImportTally(len(entries))
    with closing(import_entries(desk, entries, consent_note)) as outcomes:
        for entry, outcome in counted(outcomes, len(entries), "Importing"):
            tally.add(entry, outcome)
            if outcome.reason:
                warn(entry.place, f"{'flagged' if outcome.is_flagged else outcome.kind}. {outcome.reason}")
    return tally
