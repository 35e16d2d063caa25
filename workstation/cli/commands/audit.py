"""The command `audit`: who did what, and when."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import get_args

import click

from workstation.cli.options import db_option, json_option
from workstation.cli.output import check_replaceable, say, say_json
from workstation.cli.unlocking import unlocked
from workstation.storage.audit import AuditAction, AuditEntry, Mention
from workstation.workflows.audit_log import wording
from workstation.workflows.audit_log.exporting import export_log, is_exported_log
from workstation.workflows.audit_log.reading import LogFilter, oldest_first
from workstation.workflows.check_ins.days import read_day


@click.command("audit")
@click.option("--since", "--from", "since", metavar="DATE", help="The first day, by this computer's clock.")
@click.option("--until", "--to", "until", metavar="DATE", help="The last day.")
@click.option("--day", metavar="DATE", help="This day alone.")
@click.option("--subject", default="", metavar="ID", help="One person, also by a former id.")
@click.option("--operator", metavar="NAME", help="What this operator did.")
@click.option(
    "--kind",
    "kinds",
    type=click.Choice(sorted(get_args(AuditAction))),
    multiple=True,
    help="This kind of event. Repeat it for several.",
)
@click.option(
    "--export",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write it as .csv or .xlsx.",
)
@db_option
@json_option
def audit_command(
    since: str | None,
    until: str | None,
    day: str | None,
    subject: str,
    operator: str | None,
    kinds: tuple[AuditAction, ...],
    export: Path | None,
    db_path: Path | None,
    as_json: bool,
) -> None:
    """List or export the audit log, oldest first."""
    if day is not None and (since is not None or until is not None):
        raise click.UsageError("Give either --day, or --since and --until.")
    if export and as_json:
        raise click.UsageError("Give either --export or --json.")
    if day is not None:
        since = until = day
    wanted = LogFilter(
        first_day=None if since is None else read_day(since),
        last_day=None if until is None else read_day(until),
        person=subject,
        operator=operator,
        kinds=kinds,
    )
    if export:
        check_replaceable(export, "an exported log", is_exported_log)
    with unlocked(db_path) as desk:
        if export:
            count = export_log(desk, wanted, export)
            say(f"Exported to {export}, not encrypted. Entries: {count}.")
        elif not _print(oldest_first(desk, wanted), as_json):
            say("No entry fits.", err=True)


def _print(entries: Iterator[AuditEntry], as_json: bool) -> int:
    """Returns how many there were."""
    count = 0
    if as_json:
        for entry in entries:
            say_json(_record(entry))
            count += 1
    else:
        for cells in wording.rows(entries):
            say("\t".join(cells))
            count += 1
    return count


def _record(entry: AuditEntry) -> dict[str, object]:
    return {
        "entry": entry.key,
        "time": entry.local_time.isoformat(),
        "operator": entry.operator,
        "kind": entry.action,
        "outcome": entry.outcome or None,
        **_person(entry.subject, ""),
        **_person(entry.other, "other_"),
        "changes": [asdict(it) for it in entry.changes],
    }


def _person(mention: Mention | None, prefix: str) -> dict[str, str | None]:
    known = (mention.subject_id, mention.name, mention.record_id) if mention else (None, None, None)
    return {prefix + key: it or None for key, it in zip(("subject", "name", "record"), known, strict=True)}
