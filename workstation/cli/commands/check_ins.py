"""The command `checkins`: who came and who did not, and what a desk does about it."""

import sys
from pathlib import Path

import click

from workstation.cli.commands.erasing import say_copies
from workstation.cli.options import db_option, json_option
from workstation.cli.output import CannotRunError, check_replaceable, say, say_json
from workstation.cli.unlocking import unlocked
from workstation.support.local_times import on_local_clock
from workstation.workflows.check_ins import days, lists, recording, retention
from workstation.workflows.check_ins.erasing import erase_unenrolled
from workstation.workflows.check_ins.exporting import export_list, is_exported_list
from workstation.workflows.check_ins.lists import Kind, Line, Selection, Tally
from workstation.workflows.check_ins.recording import CheckIn
from workstation.workflows.desk import Desk

_DEEDS = ("--admit", "--refuse", "--keep-days", "--erase")


@click.command("checkins")
@click.option("--day", metavar="DATE", help="Such as 2027-01-31, '31 Jan' or yesterday. By default today.")
@click.option("--from", "--since", "first", metavar="DATE", help="The first day of a range.")
@click.option("--to", "--until", "last", metavar="DATE", help="Its last day. By default today.")
@click.option("--came", is_flag=True, help="List each person who came, once.")
@click.option("--absent", is_flag=True, help="List those who were expected and have not come.")
@click.option("--not-enrolled", is_flag=True, help="List those on the roster who have no sample.")
@click.option("--refused", is_flag=True, help="List the refusals.")
@click.option(
    "--search", default="", metavar="WORDS", help="Only people with these in an id, name or column."
)
@click.option("--export", type=click.Path(path_type=Path), metavar="FILE", help="Write it as .csv or .xlsx.")
@click.option("--admit", metavar="SUBJECT", help="Check somebody in on other proof than the hand.")
@click.option("--refuse", metavar="SUBJECT", help="Record that somebody was turned away.")
@click.option("--reason", metavar="TEXT", help="For --admit and --refuse, which need it.")
@click.option("--keep-days", type=int, metavar="N", help="Set the retention period. 0 is no limit.")
@click.option("--erase", metavar="SUBJECT", help="Erase somebody who is not enrolled, with their check-ins.")
@click.option("--yes", is_flag=True, help="Do not ask before --keep-days or --erase deletes anything.")
@db_option
@json_option
def checkins_command(
    day: str | None,
    first: str | None,
    last: str | None,
    came: bool,
    absent: bool,
    not_enrolled: bool,
    refused: bool,
    search: str,
    export: Path | None,
    admit: str | None,
    refuse: str | None,
    reason: str | None,
    keep_days: int | None,
    erase: str | None,
    yes: bool,
    db_path: Path | None,
    as_json: bool,
) -> None:
    """List the day's arrivals, or who is missing; admit or refuse somebody."""
    flags: dict[Kind, bool] = {
        "came": came,
        "absent": absent,
        "unenrolled": not_enrolled,
        "refusals": refused,
    }
    kinds = [kind for kind, is_given in flags.items() if is_given]
    deed_count = sum(it is not None for it in (admit, refuse, keep_days, erase))
    is_listing = bool(kinds or search) or any(it is not None for it in (day, first, last, export))
    if len(kinds) > 1:
        raise click.UsageError("Choose one of --came, --absent, --not-enrolled and --refused.")
    if deed_count + is_listing > 1:
        raise click.UsageError(f"Each of {', '.join(_DEEDS)} goes alone, with no day and no list.")
    if (reason is None) != (admit is None and refuse is None):
        raise click.UsageError("--admit and --refuse need --reason, and nothing else takes it.")
    selection = Selection(kinds[0] if kinds else "arrivals", _period(day, first, last), search)
    if export is not None:
        check_replaceable(export, "a list of check-ins", is_exported_list)
    with unlocked(db_path) as desk:
        if admit is not None:
            _say_check_in(recording.admit(desk, admit, reason or ""), as_json)
        elif refuse is not None:
            _say_check_in(recording.refuse(desk, refuse, reason or ""), as_json)
        elif keep_days is not None:
            _set_retention(desk, keep_days or None, yes)
        elif erase is not None:
            _erase(desk, erase, yes)
        else:
            _list(desk, selection, export, as_json)


def _period(day: str | None, first: str | None, last: str | None) -> days.Period:
    if day is not None and (first, last) != (None, None):
        raise click.UsageError("Give --day, or --from and --to, but not both.")
    if day is not None:
        return days.Period.of(days.read_day(day))
    last_day = days.today() if last is None else days.read_day(last)
    if first is not None:
        return days.Period(days.read_day(first), last_day)
    return days.Period(last_day if last is None else days.FIRST_DAY, last_day)


def _list(desk: Desk, selection: Selection, export: Path | None, as_json: bool) -> None:
    if export is None:
        for line in lists.every_line(desk, selection):
            _say_line(line, as_json)
    else:
        say(f"Exported to {export}, not encrypted. Rows: {export_list(desk, selection, export)}.", err=True)
    period = selection.period
    found = lists.overview(desk, period, selection.search)
    counts = found.counts
    when = period.first if period.first == period.last else f"{period.first} to {period.last}"
    people = f"Came: {counts['came']}. Not come: {counts['absent']}. Not enrolled: {counts['unenrolled']}."
    say(f"{when}. {people} {_kept(found.kept_days)}", err=True)
    if period.first < found.first_kept_day:
        say(f"So nothing is known of the days before {found.first_kept_day}.", err=True)


def _say_line(line: Line, as_json: bool) -> None:
    it = line.what
    person = line.person
    if not isinstance(it, Tally):
        _say_check_in(it, as_json, fields=dict(line.fields))
    elif as_json:
        times = {"first": it.first, "last": it.last, "refused": it.refused}
        who = {"subject": person.id, "name": person.name}
        say_json({**who, "arrivals": it.arrival_count, **times, "fields": dict(line.fields)})
    else:
        remarks = [f"{word} {_local(at)}" for word, at in (("came", it.first), ("refused", it.refused)) if at]
        say("\t".join([person.id, person.name, ", ".join(remarks)]).rstrip())


def _say_check_in(it: CheckIn, as_json: bool, **more: object) -> None:
    if as_json:
        usual = {"subject": it.subject_id, "time": it.time, "operator": it.operator, "how": it.how}
        say_json({**usual, "name": it.name, "reason": it.reason, "earlier": it.earlier, **more})
    else:
        say("\t".join([_local(it.time), it.subject_id, it.name, it.how, it.operator, it.reason]).rstrip())


def _set_retention(desk: Desk, day_count: int | None, yes: bool) -> None:
    if older_count := retention.count_older(desk, day_count):
        _confirm(f"This deletes {older_count} older check-ins for good.", yes)
    say(f"Check-ins deleted: {retention.set_kept_days(desk, day_count)}. {_kept(day_count)}")


def _erase(desk: Desk, subject_id: str, yes: bool) -> None:
    _confirm(f"This erases {subject_id!r} from the roster, and their check-ins, for good.", yes)
    holders = erase_unenrolled(desk, subject_id)
    say(f"Erased {subject_id}.")
    say_copies(holders)


def _confirm(warning: str, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise CannotRunError(f"{warning} Add --yes to confirm it.")
    click.confirm(f"{warning} Go on?", abort=True, err=True)


def _kept(day_count: int | None) -> str:
    return f"Days that check-ins are kept: {day_count or 'no limit'}."


def _local(stored: str) -> str:
    return f"{on_local_clock(stored):%Y-%m-%d %H:%M:%S}"
