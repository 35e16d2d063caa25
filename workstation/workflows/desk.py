"""An open database with its gallery. Everything here blocks, and may be called from any thread."""

import getpass
import threading
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, Self

from workstation.detection.records import Parameters
from workstation.matching.elastic import Probe
from workstation.matching.search.code_index import load_kernel
from workstation.matching.search.gallery import Gallery, Ranking, shortlist_size
from workstation.matching.template import TEMPLATE_VERSION, Template
from workstation.storage import integrity
from workstation.storage.accounts import Account
from workstation.storage.database import Database
from workstation.storage.hands import samples, search_index
from workstation.storage.people import erasure, subjects
from workstation.storage.records import Consent, IndexPosition, Role, Sample, Subject
from workstation.support.progress import Progress
from workstation.support.translation import tr
from workstation.workflows.errors import RefusedError
from workstation.workflows.existing_records import existing_sample
from workstation.workflows.rebuilding import Rebuilder, Unsearched
from workstation.workflows.samples.analysis import Analysis, analyse, default_parameters
from workstation.workflows.samples.stored_templates import load_templates
from workstation.workflows.typed_text import clean_text

MOST_PREFETCHED = 4
MOST_WAITED_FOR = 32  # stale samples, which take about a second

Proof = Literal["passphrase", "password", "keyring"]  # of who sits at the desk; the keyring proves nothing


class Desk:
    """Any method may raise StorageError."""

    def __init__(self, database: Database, parameters: Parameters | None = None) -> None:
        self.database = database
        self.parameters = parameters or default_parameters()
        self.operator = login_name()  # this and the next four are kept by access/seat.py
        self.role: Role = "supervisor"
        self.proof: Proof = "passphrase"
        self.account: Account | None = None
        self.has_accounts = False
        self._gallery = Gallery(self._load_templates)
        self._index_lock = threading.Lock()
        self._position = IndexPosition()
        self._rebuilder = Rebuilder(database, self.sample_and_original)
        self.is_refreshed_in_background = False  # whoever sets this calls `refresh`, so searches need not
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

    def consent_now(self, purpose: str) -> Consent:
        return Consent(purpose, self.operator, f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}")

    def samples(self, subject_id: str) -> list[Sample]:
        with self.database.reading() as connection:
            return samples.of_subject(connection, clean_text(subject_id))

    def sample_and_original(self, sample_key: int) -> tuple[Sample, bytes]:
        """Raises RefusedError."""
        with self.database.reading() as connection:
            sample = existing_sample(connection, sample_key)
            original = samples.original(connection, sample_key)
        if original is None:
            raise RefusedError(tr("The database holds no image of this sample."))
        return sample, original

    def load_sample(self, sample_key: int) -> Analysis:
        """A stored sample, detected again with its corrections. Raises RefusedError if it has no image."""
        with self.database.reading() as connection:
            sample = existing_sample(connection, sample_key)
        parameters = replace(self.parameters, finder=sample.finder)
        ready = self._prefetched.get(sample_key)
        if ready and (ready.parameters, ready.corrections) == (parameters, sample.corrections):
            return ready  # without its original: a scan takes long to decrypt
        _, original = self.sample_and_original(sample_key)
        return analyse(original, parameters, sample.corrections, file_name=sample.file_name)

    def prefetch(self, sample_key: int) -> None:
        """Does the work of `load_sample` ahead of time, and keeps the latest few."""
        analysis = self.load_sample(sample_key)
        others = [(key, it) for key, it in self._prefetched.items() if key != sample_key]
        self._prefetched = dict([*others, (sample_key, analysis)][-MOST_PREFETCHED:])

    def forget_erased(self) -> None:
        """Drops from memory what has left the file."""
        self._prefetched = {}
        if self._position.entry:
            self._follow_index()

    def warm_up(self) -> None:
        """Loads the code that a gallery of this size is searched with. It may run beside `refresh`."""
        with self.database.reading() as connection:
            count = integrity.sample_count(connection)
        if shortlist_size(count) < count:
            load_kernel()

    def refresh(self, progress: Progress | None = None) -> int:
        """Rebuilds stale templates and brings the gallery up to date with the file.

        Returns how many samples cannot be searched because their template could not be rebuilt.
        """
        self._rebuilder.run(self.parameters, progress)
        while self._follow_index():
            pass
        return self._rebuilder.resisting_count()

    def refresh_subjects(self, *subject_keys: int | None) -> None:
        """Rebuilds their stale templates, and waits for nobody else's."""
        for key in filter(None, subject_keys):
            self._rebuilder.run_for(key, self.parameters)

    def refresh_subject_of(self, sample_key: int) -> None:
        with self.database.reading() as connection:
            existing_sample(connection, sample_key)
            subject_key = samples.subject_key(connection, sample_key)
        self.refresh_subjects(subject_key)

    def prepare_search(self, only_subject: int | None = None, progress: Progress | None = None) -> Unsearched:
        """As `refresh`, but it does not wait for a long one that runs in the background."""
        due_count = len(self._rebuilder.due()) if self.is_refreshed_in_background else 0
        if due_count <= MOST_WAITED_FOR:
            return Unsearched(self.refresh(progress))
        self.refresh_subjects(only_subject)
        while self._follow_index():
            pass
        return Unsearched(self._rebuilder.resisting_count(), awaited=due_count)

    def search(
        self, probe: Probe, *, only_subject: int | None = None, except_subject: int | None = None
    ) -> tuple[Ranking, Unsearched]:
        """While samples are awaited, only a search of one subject is whole."""
        unsearched = self.prepare_search(only_subject)
        ranking = self._gallery.search(probe, only_subject=only_subject, except_subject=except_subject)
        if unsearched.awaited and only_subject is None:  # a match must be as sure as it will have to be
            ranking = replace(ranking, comparisons=ranking.comparisons + unsearched.awaited)
        return ranking, unsearched

    def _follow_index(self) -> bool:
        with self._index_lock:
            with self.database.reading() as connection:
                changes = search_index.changes_since(connection, self._position, TEMPLATE_VERSION)
            if changes.removed_sample_keys:
                self._gallery.remove(changes.removed_sample_keys)
            if changes.sample_keys:
                self._gallery.add(changes.sample_keys, changes.subject_keys, changes.index_codes)
            self._position = changes.position
            return bool(changes.sample_keys)

    def _load_templates(self, sample_keys: Sequence[int]) -> dict[int, Template]:
        with self.database.reading() as connection:
            return load_templates(connection, sample_keys)


def login_name() -> str:
    try:
        return clean_text(getpass.getuser())
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"
