"""An import as the window runs it: previewed first, and kept in the database until it is complete."""

from collections import Counter
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path

from workstation.storage import unfinished_import
from workstation.support.progress import Progress
from workstation.support.translation import tr
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.imports.import_sources import (
    ImportNaming,
    Listing,
    label_columns,
    list_source,
    namings_for,
)
from workstation.workflows.imports.importing import ImportTally, import_entries
from workstation.workflows.samples.finder_choice import check_finder
from workstation.workflows.typed_text import clean_consent_note, clean_text

PREVIEWED_SUBJECTS = 500


@dataclass(frozen=True)
class ImportPlan:
    source: str  # absolute, so that it holds after a restart
    naming: ImportNaming
    subject_column: str | None = None
    consent_note: str = ""
    keeps_unnamed: bool = False  # a picture whose subject is not told is stored with none

    def listing(self) -> Listing:
        """Raises RefusedError."""
        return list_source(
            Path(self.source), self.subject_column, self.naming, keeps_unnamed=self.keeps_unnamed
        )


@dataclass(frozen=True)
class Preview:
    plan: ImportPlan
    namings: tuple[ImportNaming, ...]  # the choices
    columns: list[str]
    problem: str = ""  # why nothing can be imported this way
    image_count: int = 0
    subject_count: int = 0
    first_subjects: tuple[tuple[str, int, str], ...] = ()  # the id, its images, and the place of one
    unnamed_count: int = 0
    unnamed_reason: str = ""  # of the first such entry, with its place
    unlisted_count: int = 0  # images in the folder that its labels file does not name
    companion_count: int = 0  # files that lose no picture
    guessed_count: int = 0  # subjects to whom file names give several images
    unassigned_count: int = 0  # images that would be stored with no subject


def preview(
    source: Path,
    naming: ImportNaming | None = None,
    subject_column: str | None = None,
    *,
    keeps_unnamed: bool = False,
) -> Preview:
    """Reads names only. What is not chosen takes its default."""
    namings: tuple[ImportNaming, ...] = (*namings_for(source), "none")
    plan = ImportPlan(str(source.absolute()), naming or namings[0], keeps_unnamed=keeps_unnamed)
    columns: list[str] = []
    try:
        if plan.naming == "labels":
            plan = replace(plan, subject_column=subject_column or "subject")
            columns = label_columns(source)
            if columns and plan.subject_column not in columns:
                raise RefusedError(tr("No column is named subject. Choose the one that holds the ids."))
        listing = plan.listing()
    except RefusedError as error:
        return Preview(plan, namings, columns, str(error))
    entries = listing.entries
    places: dict[str, list[str]] = {}
    for entry in entries:
        if entry.subject_id and not entry.problem:
            places.setdefault(clean_text(entry.subject_id), []).append(entry.place)
    unnamed = [f"{clean_text(entry.place)}: {entry.problem}" for entry in entries if entry.problem]
    guesses = Counter(it.subject_id for it in entries if it.is_guessed)
    first = islice(places.items(), PREVIEWED_SUBJECTS)
    return Preview(
        plan,
        namings,
        columns,
        image_count=len(entries) - len(unnamed),
        subject_count=len(places),
        first_subjects=tuple((subject_id, len(its), clean_text(its[0])) for subject_id, its in first),
        unnamed_count=len(unnamed),
        unnamed_reason=next(iter(unnamed), ""),
        unlisted_count=len(listing.unlisted),
        companion_count=len(listing.companions),
        guessed_count=sum(count > 1 for count in guesses.values()),
        unassigned_count=sum(not (it.subject_id or it.problem) for it in entries),
    )


def run_import(desk: Desk, plan: ImportPlan, tally: ImportTally, progress: Progress) -> None:
    """Fills the tally as it goes, so that a stopped import can tell what it did."""
    note = clean_consent_note(plan.consent_note)
    listing = plan.listing()
    entries = listing.entries
    check_finder(desk.parameters)
    set_unfinished(desk, plan)
    tally.remaining = len(entries)
    tally.unused_files = [*listing.unlisted, *listing.companions]
    with closing(import_entries(desk, entries, note)) as outcomes:
        for done, (entry, outcome) in enumerate(outcomes, 1):
            tally.add(entry, outcome)
            progress(done, len(entries))
    set_unfinished(desk, None)


def unfinished(desk: Desk) -> ImportPlan | None:
    with desk.database.reading() as connection:
        stored = unfinished_import.plan(connection)
    return ImportPlan(**stored) if stored else None


def set_unfinished(desk: Desk, plan: ImportPlan | None) -> None:
    with desk.database.writing() as connection:
        unfinished_import.set_plan(connection, asdict(plan) if plan else None)
