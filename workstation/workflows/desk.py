"""An open database with its gallery. Everything here blocks, and may be called from any thread."""

import getpass
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Self

from workstation.detection.records import Parameters
from workstation.matching.gallery import Gallery, Ranking
from workstation.matching.template import TEMPLATE_VERSION, Template
from workstation.storage import erasure, samples, search_index, subjects
from workstation.storage.database import Database
from workstation.storage.database import Progress as Progress
from workstation.storage.records import Consent, Findings, IndexPosition, Sample, Subject
from workstation.workflows.analysis import Analysis, analyse, default_parameters
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.errors import RefusedError
from workstation.workflows.text import clean_text

MOST_PREFETCHED = 4


class Desk:
    """Any method may raise StorageError."""

    def __init__(self, database: Database, parameters: Parameters | None = None) -> None:
        self.database = database
        self.parameters = parameters or default_parameters()
        self.operator = login_name()
        self._gallery = Gallery(self._load_templates)
        self._gallery_lock = threading.RLock()
        self._position = IndexPosition()
        self._beyond_rebuilding: set[int] = set()
        self._prefetched: dict[int, Analysis] = {}

    @classmethod
    def open(cls, path: Path, passphrase: str, parameters: Parameters | None = None) -> Self:
        """Raises WrongPassphraseError, a kind of StorageError, where asking again may help."""
        desk = cls(Database(path, passphrase), parameters)
        erasure.wipe(desk.database)  # one that a crash cut short
        return desk

    @classmethod
    def create(cls, path: Path, passphrase: str, parameters: Parameters | None = None) -> Self:
        return cls(Database.create(path, passphrase), parameters)

    def close(self) -> None:
        self.database.close()

    def subject(self, subject_id: str) -> Subject | None:
        with self.database.reading() as connection:
            return subjects.find(connection, clean_text(subject_id))

    def subjects(self, containing: str = "", *, limit: int | None = None, offset: int = 0) -> list[Subject]:
        with self.database.reading() as connection:
            return subjects.containing(connection, clean_text(containing), limit, offset)

    def subject_count(self, containing: str = "") -> int:
        with self.database.reading() as connection:
            return subjects.count(connection, clean_text(containing))

    def consents(self, subject: Subject) -> list[Consent]:
        with self.database.reading() as connection:
            return subjects.consents(connection, subject.key)

    def samples(self, subject_id: str) -> list[Sample]:
        with self.database.reading() as connection:
            return samples.of_subject(connection, clean_text(subject_id))

    def load_sample(self, sample_key: int) -> Analysis:
        """A stored sample, detected again with its corrections. Raises RefusedError if it has no image."""
        with self.database.reading() as connection:
            sample, original = samples.find(connection, sample_key), samples.original(connection, sample_key)
        if sample is None or original is None:
            raise RefusedError("The database holds no image of this sample.")
        parameters = replace(self.parameters, finder=sample.finder)
        ready = self._prefetched.get(sample_key)
        if ready and (ready.parameters, ready.corrections) == (parameters, sample.corrections):
            return ready
        return analyse(original, parameters, sample.corrections, file_name=sample.file_name)

    def prefetch(self, sample_key: int) -> None:
        """Does the work of `load_sample` ahead of time, and keeps the latest few."""
        analysis = self.load_sample(sample_key)
        others = [(key, it) for key, it in self._prefetched.items() if key != sample_key]
        self._prefetched = dict([*others, (sample_key, analysis)][-MOST_PREFETCHED:])

    def forget_erased(self) -> None:
        """Drops from memory what has left the file."""
        self._prefetched = {}
        with self._gallery_lock:
            if self._position.entry:
                self._follow_index()

    def refresh(self, progress: Progress | None = None) -> int:
        """Rebuilds stale templates and brings the gallery up to date with the file.

        Every search does this first; call it after opening, so that the first search need not wait.
        Returns how many samples cannot be searched because their template could not be rebuilt.
        """
        with self._gallery_lock:
            unsearched = self._rebuild_stale(progress)
            while self._follow_index():
                pass
            return unsearched

    def search(
        self, probe: Template, *, only_subject: int | None = None, except_subject: int | None = None
    ) -> tuple[Ranking, int]:
        """The ranking, and the count that `refresh` returns."""
        with self._gallery_lock:
            unsearched = self.refresh()
            ranking = self._gallery.search(probe, only_subject=only_subject, except_subject=except_subject)
            return ranking, unsearched

    def search_each(self, probes: Sequence[tuple[Template, int | None]]) -> list[Ranking]:
        """Each probe against all but one subject, side by side: a search only reads the gallery."""
        with self._gallery_lock, ThreadPoolExecutor(os.cpu_count()) as pool:
            self.refresh()
            return list(pool.map(lambda it: self._gallery.search(it[0], except_subject=it[1]), probes))

    def _follow_index(self) -> bool:
        with self.database.reading() as connection:
            changes = search_index.changes_since(connection, self._position, TEMPLATE_VERSION)
        if changes.removed_sample_keys:
            self._gallery.remove(changes.removed_sample_keys)
        if changes.sample_keys:
            self._gallery.add(changes.sample_keys, changes.subject_keys, changes.index_codes)
        self._position = changes.position
        return bool(changes.sample_keys)

    def _rebuild_stale(self, progress: Progress | None) -> int:
        with self.database.reading() as connection:
            stale = set(search_index.stale_sample_keys(connection, TEMPLATE_VERSION))
        if due := sorted(stale - self._beyond_rebuilding):
            for done, (key, analysis) in enumerate(in_order(self.load_sample, due), 1):
                if isinstance(analysis, Failure) or not self._store_rebuilt(key, analysis):
                    self._beyond_rebuilding.add(key)
                if progress:
                    progress(done, len(due))
        return len(stale & self._beyond_rebuilding)

    def _store_rebuilt(self, key: int, analysis: Analysis) -> bool:
        with self.database.writing() as connection:
            sample = samples.find(connection, key)
            if sample is None or sample.corrections != analysis.corrections:
                return True  # another program has dealt with it meanwhile
            if analysis.template is None and sample.status != "failed":
                return False  # left stale, so that searches keep saying that it is missing
            samples.set_findings(connection, key, findings_of(analysis))
            return True

    def _load_templates(self, sample_keys: Sequence[int]) -> dict[int, Template]:
        with self.database.reading() as connection:
            stored = search_index.templates(connection, sample_keys, TEMPLATE_VERSION)
        return {key: Template.from_bytes(data) for key, data in stored.items()}


def findings_of(analysis: Analysis) -> Findings:
    detection, template = analysis.detection, analysis.template
    return Findings(
        TEMPLATE_VERSION,
        detection.status,
        detection.doubts,
        detection.quality,
        detection.side,
        None if template is None else template.to_bytes(),
        None if template is None else template.index_code(),
    )


def login_name() -> str:
    try:
        return clean_text(getpass.getuser())
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"
