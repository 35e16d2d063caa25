"""The commands about people's records: `roster`, `subjects`, `alert`, `fields` and `duplicates`."""

import sys
from functools import partial
from pathlib import Path

import click

from workstation.cli.options import db_option, json_option
from workstation.cli.output import SOME_INPUT_FAILED, say, say_json, show_progress, warn
from workstation.cli.unlocking import unlocked
from workstation.workflows.recognition.duplicates import find_duplicates
from workstation.workflows.recognition.screening import likeness
from workstation.workflows.subjects import detail_editing
from workstation.workflows.subjects.details import details_of, field_titles, people_with_alerts
from workstation.workflows.subjects.directory import Directory, Entry
from workstation.workflows.subjects.roster import alerts_beyond, named_otherwise, read_roster, store_roster
from workstation.workflows.typed_text import clean_text


@click.command("roster")
@click.argument("source", type=click.Path(exists=True, dir_okay=False, path_type=Path), metavar="ROSTER.csv")
@click.option("--id-column", metavar="NAME", help="The column of ids.  [default: id or subject]")
@click.option("--alert-column", metavar="NAME", help="A column of alerts, beside any named alert or warning.")
@click.option("--skip-column", "skipped", metavar="NAME", multiple=True, help="A column not to keep.")
@click.option("--replace", is_flag=True, help="Drop the earlier roster first. Subjects and alerts stay.")
@db_option
def roster_command(
    source: Path,
    id_column: str | None,
    alert_column: str | None,
    skipped: tuple[str, ...],
    replace: bool,
    db_path: Path | None,
) -> None:
    """Import the people (CSV or xlsx) to pick from at the desk: ids, names, alerts and other columns."""
    roster = read_roster(source, id_column, alert_column=alert_column, skipped=skipped)
    complain = partial(warn, str(source))
    for line in roster.problems + roster.notices:
        complain(line)
    with unlocked(db_path, create=True) as desk:
        total = store_roster(desk, roster, replace=replace)
        for it in named_otherwise(desk, roster):
            complain(f"{it} is enrolled under another name, which stays with its fields. Check who they are.")
        for it in alerts_beyond(desk, roster):
            complain(f"{it} keeps an alert that is not on this roster. `crease alert --clear` lifts it.")
    say(f"Read {len(roster.names)} people, {roster.named_count} with a name. The roster lists {total}.")
    if titles := roster.filled_titles:
        say(f"Also kept: {', '.join(titles)}.")
    if roster.alert_count:
        say(f"With an alert: {roster.alert_count}.")
    sys.exit(SOME_INPUT_FAILED if roster.problems else 0)


@click.command("subjects")
@click.option("--search", default="", metavar="WORDS", help="Only those whose id, name or fields hold these.")
@json_option
@db_option
def subjects_command(search: str, as_json: bool, db_path: Path | None) -> None:
    """List the subjects, and how many samples each has. --json tells more of each."""
    with unlocked(db_path) as desk:
        entries = list(Directory(desk, search))
    for entry in entries:
        if as_json:
            say_json(_subject_record(entry))
        else:
            say(f"{entry.subject.id}\t{entry.subject.sample_count}")


def _subject_record(entry: Entry) -> dict[str, object]:
    subject = entry.subject
    return {
        "subject": subject.id,
        "samples": subject.sample_count,
        "name": subject.name,
        "fields": dict(subject.fields),
        "alert": subject.alert,
        "hands": entry.sides,
        "last_visit": entry.last_visit,
    }


@click.command("alert")
@click.argument("subject", required=False)
@click.argument("text", required=False)
@click.option("--clear", is_flag=True, help="Lift the alert of SUBJECT.")
@json_option
@db_option
def alert_command(
    subject: str | None, text: str | None, clear: bool, as_json: bool, db_path: Path | None
) -> None:
    """Put an alert, such as "Do not admit", on somebody who is enrolled or on the roster.

    Without TEXT, show their alert. Without SUBJECT, list all alerts.
    """
    if clear and (subject is None or text is not None):
        raise click.UsageError("--clear takes a SUBJECT, and no TEXT.")
    if text is not None and not clean_text(text):
        raise click.UsageError("The alert is empty. To lift one, give --clear.")
    with unlocked(db_path) as desk:
        if subject is None:
            people = people_with_alerts(desk)
        else:
            if clear or text:
                detail_editing.set_alert_by_id(desk, subject, text or "")
            if (person := details_of(desk, subject)) is None:
                raise detail_editing.nobody_has(subject)
            people = [person]
    for it in people:
        if as_json:
            say_json({"subject": it.id, "name": it.name, "fields": it.fields, "alert": it.alert})
        else:
            say(f"{it.id}\t{it.name}\t{it.alert or '(no alert)'}")


@click.command("fields")
@click.option("--remove", "title", metavar="NAME", help="Remove this one from every record and the roster.")
@db_option
def fields_command(title: str | None, db_path: Path | None) -> None:
    """List the fields that rosters have brought, such as a birth date or a seat."""
    with unlocked(db_path) as desk:
        if title is not None:
            detail_editing.remove_column(desk, title)
        for it in field_titles(desk):
            say(it)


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
