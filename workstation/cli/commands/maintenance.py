"""The commands on a whole database: `backup`, `restore`, `merge`, `export` and `check`."""

import sys
from functools import partial
from pathlib import Path

import click

from workstation.cli import unlocking
from workstation.cli.commands.erasing import say_copies
from workstation.cli.options import database_path, db_option
from workstation.cli.output import SOME_INPUT_FAILED, CannotRunError, say, show_progress
from workstation.cli.unlocking import unlocked, with_other_passphrase
from workstation.workflows.exports.exporting import export
from workstation.workflows.maintenance.backup import backup
from workstation.workflows.maintenance.checking import check
from workstation.workflows.maintenance.merge_erasures import ErasedThere
from workstation.workflows.maintenance.merging import merge
from workstation.workflows.maintenance.restoring import MayBeSoundError, accounts_remark, restore
from workstation.workflows.recognition.identification import claimed_subject_key

_PATH = click.Path(path_type=Path, readable=False)


@click.command("backup")
@click.argument("out", type=click.Path(readable=False))
@db_option
def backup_command(out: str, db_path: Path | None) -> None:
    """Write a checked, encrypted copy to a new file, or into a folder. The desk may stay in use."""
    if out.endswith("/") and not Path(out).is_dir():  # a disk that is not mounted, as likely as not
        raise CannotRunError(f"There is no folder {out}. Make it, or name a file.")
    with unlocked(db_path) as desk:
        done = backup(desk, Path(out), partial(show_progress, "Backing up:"))
    say(f"Backed up and checked: {done.path}. Subjects: {done.subject_count}, samples: {done.sample_count}.")
    if not done.is_logged:
        say("The database cannot be written to, so erasures will not list this backup.", err=True)


@click.command("restore")
@click.argument("source", type=_PATH, metavar="BACKUP")
@click.option(
    "--yes",
    is_flag=True,
    help="Replace even a database that the passphrase does not open. Its erasures are lost.",
)
@db_option
def restore_command(source: Path, yes: bool, db_path: Path | None) -> None:
    """Put a backup in the database's place. The old file is kept beside it."""
    path = database_path(db_path)
    progress = partial(show_progress, "Restoring:")
    passphrase, by = unlocking.for_restore(path)
    work = partial(restore, path, source, passphrase, progress, by=by, replaces_unopened=yes)
    try:
        with unlocking.advising_sign_in():
            done = with_other_passphrase(source, lambda own: work(backup_passphrase=own))
    except MayBeSoundError as error:
        raise CannotRunError(
            f"{error} Nothing is restored. To replace it all the same, add --yes."
        ) from error
    say(f"Restored {path} from {source}. Subjects: {done.subject_count}.")
    if done.erased_count:
        say(f"Left out, because they were erased since the backup: {done.erased_count}.")
    if done.kept:
        say(f"The old file is kept as {done.kept}")
    if not done.knows_erasures:
        say("No old database could be read. Erase again whoever was erased since the backup.", err=True)
    if done.accounts != "kept":
        say(accounts_remark(done.accounts), err=True)
    if done.passphrase != passphrase:
        say("The database now has the backup's passphrase.", err=True)


@click.command("merge")
@click.argument("other", type=_PATH)
@click.option("--yes", is_flag=True, help="Do not ask before erasing those whom the other desk has erased.")
@db_option
def merge_command(other: Path, yes: bool, db_path: Path | None) -> None:
    """Bring in another desk's database. That file is left as it is.

    Those whom that desk has erased are listed, and erased here if you agree. With no terminal and no --yes,
    the rest is merged, nobody is erased, and the exit status is 1.
    """
    progress = partial(show_progress, "Merging:")
    with unlocked(db_path) as desk:
        work = partial(merge, desk, other, progress, agrees=partial(_agrees_to_erase, yes=yes))
        done = with_other_passphrase(other, lambda own: work(passphrase=own))
    say(
        f"Subjects added: {done.added_subjects}. Samples added: {done.added_samples}, "
        f"updated: {done.updated_samples}."
    )
    for there, here in done.clashes:
        say(f"Id clash: {there} is another record here. The other desk's is now {here}.")
    for absorbed, kept in done.joined:
        say(f"Merged, as at the other desk: {absorbed} is now part of {kept}. The Subjects page can undo it.")
    for first, second in done.duplicates:
        say(f"Likely duplicate: {first} and {second} look like one hand.")
    for conflict in done.conflicts:
        say(f"Kept as it is here: {conflict}")
    if done.left_out:
        say(f"Left out, because they were erased: {done.left_out}. A merge the other way erases them there.")
    if done.left_out_samples:
        say(f"Samples left out, because they are an erased person's: {done.left_out_samples}.")
    if done.erased_here:
        say(f"Erased here, because the other desk erased them: {done.erased_here}.")
    say_copies(done.erased_copies)
    if done.not_erased:
        say(f"Erased there, and still here: {len(done.not_erased)}. To erase them, merge again with --yes.")
        sys.exit(SOME_INPUT_FAILED)


def _agrees_to_erase(listed: list[ErasedThere], *, yes: bool) -> bool:
    is_asked = not yes and sys.stdin.isatty()
    say("The other desk has erased these, who are enrolled here:", err=is_asked)
    for it in listed:
        extent = "samples" if it.is_whole else "stays, but for samples of an erased person"
        say(f"  {it.subject_id} {it.name}".rstrip() + f" ({extent}: {it.sample_count})", err=is_asked)
    return click.confirm("Erase them here too, for good?", err=True) if is_asked else yes


@click.command("export")
@click.argument("folder", type=_PATH, metavar="DIR")
@click.option("--subject", metavar="ID", help="Only this subject.")
@db_option
def export_command(folder: Path, subject: str | None, db_path: Path | None) -> None:
    """Write originals, JSON and a labels file to a new folder. They are not encrypted."""
    with unlocked(db_path) as desk:
        key = None if subject is None else claimed_subject_key(desk, subject)
        done = export(desk, folder, key, partial(show_progress, "Exporting:"))
    say(f"Exported to {folder}, not encrypted. Subjects: {done.subject_count}, images: {done.image_count}.")


@click.command("check")
@db_option
def check_command(db_path: Path | None) -> None:
    """Verify every page, link, image, template and index entry."""
    with unlocked(db_path) as desk:
        report = check(desk, partial(show_progress, "Checking:"))
    for problem in report.problems:
        say(problem)
    if report.problems:
        say("The database is damaged. Go back to a backup with crease restore, which keeps this file.")
        sys.exit(SOME_INPUT_FAILED)
    say(f"The database is sound. Subjects: {report.subject_count}, samples: {report.sample_count}.")
