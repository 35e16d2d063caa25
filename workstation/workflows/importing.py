"""Storing many images. Each is its own transaction, so a rerun takes up where a stopped one left off."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Literal

from workstation.capture.photos import read_photo
from workstation.storage import samples
from workstation.workflows.analysis import Analysis, analyse, reasons_of
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.desk import Desk
from workstation.workflows.enrollment import (
    Judge,
    always_flag,
    check_same_subject,
    describe,
    for_batch,
    store_sample,
)
from workstation.workflows.errors import RefusedError
from workstation.workflows.import_sources import Entry
from workstation.workflows.screening import SEARCHED_TOGETHER, GallerySearch, search_others
from workstation.workflows.text import clean_subject_id


@dataclass(frozen=True)
class Outcome:
    """A newly stored sample has its status. A known one was stored before; a skipped one is not stored."""

    kind: Literal["ok", "doubtful", "failed", "known", "skipped"]
    reason: str = ""
    is_flagged: bool = False  # a likely duplicate, a mismatch or an unchecked hand waits in Review


def import_entries(
    desk: Desk, entries: Iterable[Entry], consent_note: str
) -> Generator[tuple[Entry, Outcome], None, None]:
    judge = for_batch(desk, always_flag)
    with closing(in_order(partial(_analyse_if_new, desk), entries)) as analyses:
        while group := list(islice(analyses, SEARCHED_TOGETHER)):
            searches = _search_ahead(desk, group)
            for place, (entry, analysis) in enumerate(group):
                if analysis is None:
                    yield entry, Outcome("known")
                elif isinstance(analysis, Failure):
                    yield entry, Outcome("skipped", analysis.reason)
                else:
                    yield entry, _store(desk, entry, analysis, consent_note, judge, searches.get(place))


def _search_ahead(
    desk: Desk, group: list[tuple[Entry, Analysis | Failure | None]]
) -> dict[int, GallerySearch]:
    """By place in the group. Its samples meet one another as they are stored."""
    probes = {
        place: (clean_subject_id(entry.subject_id), analysis.template)
        for place, (entry, analysis) in enumerate(group)
        if isinstance(analysis, Analysis) and analysis.template
    }
    return dict(zip(probes, search_others(desk, list(probes.values())), strict=True)) if probes else {}


def _analyse_if_new(desk: Desk, entry: Entry) -> Analysis | None:
    if entry.problem:
        raise RefusedError(entry.problem)
    subject_id, original = clean_subject_id(entry.subject_id), read_photo(entry.path)
    digest = samples.digest_of(original)
    with desk.database.reading() as connection:
        stored = samples.with_digest(connection, digest)
    if stored:
        check_same_subject(stored, subject_id)
        return None
    return analyse(original, desk.parameters, file_name=entry.path.name)


def _store(
    desk: Desk,
    entry: Entry,
    analysis: Analysis,
    consent_note: str,
    judge: Judge,
    search: GallerySearch | None,
) -> Outcome:
    try:
        enrollment = store_sample(
            desk, entry.subject_id, analysis, consent_note, labels=entry.labels, judge=judge, search=search
        )
    except RefusedError as error:
        return Outcome("skipped", str(error))
    if not enrollment.is_new:
        return Outcome("known")
    reasons = [*reasons_of(analysis.detection), *map(describe, enrollment.flagged)]
    return Outcome(analysis.detection.status, " ".join(reasons), bool(enrollment.flagged))
