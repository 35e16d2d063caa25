"""The operator's two choices for a search: the method and the risk."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workstation.matching.methods import DEFAULT_METHOD, METHOD_NAMES, method_named, offered_methods
from workstation.support.translation import tr
from workstation.ui.actions import Handlers
from workstation.ui.background.job import CancelledError, Job
from workstation.ui.background.workers import Worker
from workstation.ui.pages.page import Context
from workstation.ui.widgets.parts import Choice, holding, label, row
from workstation.workflows.recognition.method_gallery import MethodGallery
from workstation.workflows.recognition.risk import USUAL_RISKS, one_in, store_risk, stored_risk


def risk_in_words(risk: float) -> str:
    levels = (tr("Lenient"), tr("Normal"), tr("Strict"), tr("Stricter"), tr("Strictest"))
    level = dict(zip(USUAL_RISKS, levels, strict=True)).get(risk, tr("Custom"))
    return tr("{level}: at most 1 stranger in {odds} gets a match").format(level=level, odds=one_in(risk))


def _title(name: str) -> str:
    if name not in METHOD_NAMES:  # it is loaded only when chosen, so what it can do is not known
        return tr("{name} (added)").format(name=name)
    return name if method_named(name).is_calibrated else tr("{name} (ranks only)").format(name=name)


class SearchChoices(QWidget):
    """The method is not remembered: each start offers the one that gives verdicts."""

    changed = Signal()
    failed = Signal(str, object)  # a headline and the error

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._desk = context.desk
        self._describing = Job(self)
        self._storing = Worker(self)
        self._loading = Worker(self)
        self.gallery = MethodGallery(self._desk)
        self.method = Choice(tr("Method"), tr("The elastic methods give verdicts. The published ones rank."))
        self.risk = Choice(tr("Risk"))
        self.progress = label(role="caption")
        for name in offered_methods():
            self.method.addItem(_title(name), name)
        for risk in USUAL_RISKS:
            self.risk.addItem(risk_in_words(risk), risk)
        self.method.activated.connect(self._choose_method)
        self.risk.activated.connect(self._choose_risk)
        self._describing.progressed.connect(self._show_progress)
        self._risk_action = context.actions["risk"]
        self._risk_action.changed.connect(self._follow_risk_action)
        self._follow_risk_action()
        methods = holding(row(label(tr("Method"), "muted"), self.method, gap_px=8))
        self.setLayout(row(self.progress, methods, self.risk, gap_px=8))
        self._layouts = context.layouts
        self._layouts.bench_only(methods)
        self._layouts.changed.connect(self._follow_layout)

    def handlers(self) -> Handlers:
        return {"risk": self.risk.showPopup} if self.gallery.method.is_calibrated else {}

    def _follow_risk_action(self) -> None:
        """The window keeps that from an operator who is no supervisor, and says why."""
        self.risk.setEnabled(self._risk_action.isEnabled())
        self.risk.setToolTip(self._risk_action.toolTip())

    def _follow_layout(self) -> None:
        """The Desk shows no choice of method, so it must not be left with one that gives no verdicts."""
        if self._layouts.is_desk and not self.gallery.method.is_calibrated:
            self.method.setCurrentIndex(self.method.findData(DEFAULT_METHOD))
            self._choose_method()

    def refresh(self) -> None:
        """Catches up with what other pages and programs have changed."""
        self._storing.submit(partial(stored_risk, self._desk), self.show_risk, self._risk_failed)
        self._describing.worker.replace(
            self.gallery.refresh, lambda _: self.progress.clear(), self._refresh_failed
        )

    def show_risk(self, risk: float) -> None:
        if self.risk.findData(risk) < 0:
            self.risk.addItem(risk_in_words(risk), risk)
        self.risk.setCurrentIndex(self.risk.findData(risk))

    def _choose_method(self) -> None:
        """Another package's method may be slow to import, or broken."""

        def failed(error: BaseException) -> None:
            self.method.setCurrentIndex(self.method.findData(self.gallery.method.name))
            self.failed.emit(tr("The method is unchanged"), error)

        name = self.method.currentData()
        self._loading.drop()
        if name in METHOD_NAMES:
            self._use_method(name)
        else:
            self._loading.submit(partial(method_named, name), lambda _: self._use_method(name), failed)

    def _use_method(self, name: str) -> None:
        def report(done: int, total: int) -> None:
            if self.gallery is not chosen:
                raise CancelledError
            self._describing.report(done, total)

        if name != self.gallery.method.name:
            chosen = MethodGallery(self._desk, name, report)
            self.gallery = chosen
            self.refresh()
        self.changed.emit()

    def _choose_risk(self) -> None:
        def failed(error: BaseException) -> None:
            self.refresh()  # to show the risk that still holds
            self._risk_failed(error)

        store = partial(store_risk, self._desk, self.risk.currentData())
        self._storing.replace(store, lambda _: self.changed.emit(), failed)

    def _show_progress(self, done: int, total: int) -> None:
        text = tr("Preparing {done:,} of {total:,}").format(done=done, total=total)
        self.progress.setText(text if done < total else "")

    def _risk_failed(self, error: BaseException) -> None:
        self.failed.emit(tr("The risk is unchanged"), error)

    def _refresh_failed(self, error: BaseException) -> None:
        self.progress.clear()
        self.failed.emit(tr("The samples could not be prepared"), error)
