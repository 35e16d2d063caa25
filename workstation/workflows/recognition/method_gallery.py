"""The enrolled samples as one method sees them."""

import threading
from contextlib import closing
from typing import Any

from workstation.matching.methods import DEFAULT_METHOD, Matcher, method_named
from workstation.matching.methods.nearest import rank_by_nearest
from workstation.matching.search.gallery import Ranking
from workstation.matching.template import TEMPLATE_VERSION
from workstation.storage.hands import search_index
from workstation.storage.records import IndexPosition
from workstation.support.progress import Progress
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.desk import Desk
from workstation.workflows.rebuilding import Unsearched
from workstation.workflows.samples.analysis import Analysis, usable_template


class MethodGallery:
    """Everything here blocks, and may be called from any thread.

    A method that uses the stored templates is searched by the index. Any other describes the stored
    originals, and keeps the descriptions in memory only.
    """

    def __init__(
        self, desk: Desk, method_name: str = DEFAULT_METHOD, progress: Progress | None = None
    ) -> None:
        self.method = method_named(method_name)
        self._desk = desk
        self._progress = progress
        self._lock = threading.RLock()
        self._position = IndexPosition()
        self._subjects: dict[int, int] = {}  # by sample, as are the next two
        self._descriptions: dict[int, Any] = {}
        self._beyond_describing: set[int] = set()
        self._matcher: Matcher[Any] | None = None

    def refresh(self, only_subject: int | None = None) -> Unsearched:
        """Does ahead of time what a search needs."""
        unsearched = self._desk.prepare_search(only_subject, self._progress)
        if self.method.uses_stored_templates:
            return unsearched
        with self._lock:
            while due := self._due(None if self.method.is_fitted else only_subject):
                self._describe(due)
            return unsearched._replace(resisting=unsearched.resisting + len(self._beyond_describing))

    def search(self, probe: Analysis, *, only_subject: int | None = None) -> tuple[Ranking, Unsearched]:
        if self.method.uses_stored_templates:
            return self._desk.search(self.method.probe(usable_template(probe)), only_subject=only_subject)
        described = self.method.describe(probe.detection)
        with self._lock:
            unsearched = self.refresh(only_subject)
            if self._matcher is None:
                hands = [self._subjects[key] for key in self._descriptions]
                self._matcher = self.method.fit(list(self._descriptions.values()), hands)
            keys = [key for key in self._descriptions if only_subject in (None, self._subjects[key])]
            [scores] = self._matcher.score([described], [self._descriptions[key] for key in keys])
            subjects = [self._subjects[key] for key in keys]
            return rank_by_nearest(keys, subjects, scores.tolist()), unsearched

    def _due(self, only_subject: int | None) -> list[int]:
        while self._follow_index():
            pass
        undescribed = self._subjects.keys() - self._descriptions.keys() - self._beyond_describing
        return sorted(key for key in undescribed if only_subject in (None, self._subjects[key]))

    def _follow_index(self) -> bool:
        """A sample that is corrected leaves the index and joins it again, so it is described anew."""
        with self._desk.database.reading() as connection:
            changes = search_index.changes_since(connection, self._position, TEMPLATE_VERSION)
        for key in changes.removed_sample_keys:
            self._subjects.pop(key, None)
            self._descriptions.pop(key, None)
            self._beyond_describing.discard(key)
            self._matcher = None
        self._subjects.update(zip(changes.sample_keys, changes.subject_keys, strict=True))
        self._position = changes.position
        return bool(changes.sample_keys)

    def _describe(self, keys: list[int]) -> None:
        def describe(key: int) -> Any:
            stored = self._desk.load_sample(key)
            usable_template(stored)
            return self.method.describe(stored.detection)

        self._matcher = None
        with closing(in_order(describe, keys)) as results:
            for done, (key, description) in enumerate(results, 1):
                if isinstance(description, Failure):
                    self._beyond_describing.add(key)
                else:
                    self._descriptions[key] = description
                if self._progress:
                    self._progress(done, len(keys))
