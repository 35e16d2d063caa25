"""The row where the methods are chosen, over whatever a settings file says."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from workstation.evaluation.settings import Settings
from workstation.matching.methods import METHOD_NAMES, method_named, offered_methods
from workstation.support.translation import tr
from workstation.ui.background.workers import Worker
from workstation.ui.widgets.parts import column, label, row
from workstation.workflows.evaluating.refusals import refusing
from workstation.workflows.typed_text import clean_text

_NAMES_WIDTH_PX = 200


class _Box(QCheckBox):
    """Reached by Tab, it takes the Space that otherwise starts a run."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def event(self, event: QEvent) -> bool:
        is_space = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space
        if is_space and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)


class Choices(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.methods = {name: _Box(name) for name in offered_methods()}
        self._loading = Worker(self)
        for name in self.methods.keys() - METHOD_NAMES:
            self.methods[name].clicked.connect(partial(self._load_ahead, name))
        self.papers = _Box(tr("The papers’ experiments"))
        self.pictures = _Box(tr("Hands in the report"))
        self.from_file = _Box(tr("Settings file"))
        self.scores = _Box("")
        self.studied = _Box(tr("Changed constants"))
        self.studied.setChecked(True)
        self.studied.hide()
        methods = row(label(tr("Methods"), "heading"), *self.methods.values(), self.scores, None)
        boxes = self.papers, self.pictures, self.studied, self.from_file
        self.setLayout(column(methods, row(label(tr("With"), "heading"), *boxes, None), gap_px=4))
        self.adopt(Settings())
        self.from_file.hide()

    def _load_ahead(self, name: str, *_: object) -> None:
        """Another package's method may be slow to import. If it is broken, the run says so."""
        self._loading.submit(partial(method_named, name), lambda _: None, lambda _: None)

    def adopt(self, settings: Settings) -> None:
        self._loaded = settings
        for name, box in self.methods.items():
            box.setChecked(name in settings.methods)
        self.papers.setChecked(settings.papers)
        self.pictures.setChecked(settings.pictures)
        self.from_file.setChecked(True)
        self.from_file.show()
        self.offer_scores(settings.scores)

    def offer_scores(self, paths: tuple[str, ...]) -> None:
        """Of other programs. They stand beside the methods."""
        self._score_paths = paths
        names = clean_text(", ".join(Path(it).name for it in paths))
        shown = self.fontMetrics().elidedText(names, Qt.TextElideMode.ElideMiddle, _NAMES_WIDTH_PX)
        self.scores.setText(shown.replace("&", "&&"))
        self.scores.setChecked(bool(paths))
        self.scores.setVisible(bool(paths))

    def offer_studied(self, names: Collection[str]) -> None:
        """Of the finders and methods whose constants were changed in the window."""
        self.studied.setText(tr("Changed constants of {names}").format(names=", ".join(names)))
        self.studied.setVisible(bool(names))
        self.studied.setChecked(self.studied.isChecked() or not names)

    @refusing()
    def settings(self, usual: Settings) -> Settings:
        """`usual` applies where no file does. Raises RefusedError."""
        uses_file = self.from_file.isChecked() and not self.from_file.isHidden()
        base = self._loaded if uses_file else usual
        subjects = usual if usual.source else base  # those of a folder were chosen with it
        return replace(
            base,
            subject_from=subjects.subject_from,
            subject_column=subjects.subject_column,
            methods=tuple(name for name, box in self.methods.items() if box.isChecked()),
            scores=self._score_paths if self.scores.isChecked() else (),
            papers=self.papers.isChecked(),
            source=usual.source,
            database=usual.database,
        )
