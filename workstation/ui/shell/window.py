"""The main window: it holds the pages and hands each action to the one in view."""

from functools import partial

from PySide6.QtCore import QMimeData, QSize, Qt, Signal
from PySide6.QtGui import QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from workstation.support.translation import tr
from workstation.ui.actions import TRANSFERS, Actions, Handlers
from workstation.ui.background.database_watcher import Counts, Upkeep
from workstation.ui.background.erasure_watcher import Forgetting
from workstation.ui.background.job import Job
from workstation.ui.background.workers import Worker
from workstation.ui.database.bar import DatabaseBar
from workstation.ui.instruments.panel import Enlarger
from workstation.ui.keyboard.badge_question import BadgeQuestion
from workstation.ui.keyboard.badges import BadgeGuard
from workstation.ui.pages.enroll.page import EnrollPage
from workstation.ui.pages.evaluate.page import EvaluatePage
from workstation.ui.pages.identify.page import IdentifyPage
from workstation.ui.pages.page import Context, Page
from workstation.ui.pages.review.page import ReviewPage
from workstation.ui.pages.subjects.page import SubjectsPage
from workstation.ui.shell.doctor import DoctorDialog
from workstation.ui.shell.finder_panel import FinderPanel
from workstation.ui.shell.help import HelpSheet
from workstation.ui.shell.lock import Lock
from workstation.ui.shell.menus import Menus
from workstation.ui.shell.pages import PAGES, Pages, SomePage, place_of
from workstation.ui.shell.preferences import Preferences
from workstation.ui.shell.preparing import Preparing
from workstation.ui.shell.sidebar import Sidebar
from workstation.ui.sources import photos
from workstation.ui.sources.camera import CameraSource
from workstation.ui.sources.camera_choice import recall_camera
from workstation.ui.sources.panel import SourcePanel
from workstation.ui.sources.source import Source
from workstation.ui.study.cover import StudyCover
from workstation.ui.widgets.faults import explain
from workstation.ui.widgets.parts import column, row
from workstation.workflows.desk import Desk
from workstation.workflows.recognition.badges import Badge, BadgeReader, readings

USUAL_SIZE = QSize(1440, 860)


class MainWindow(QMainWindow):
    closed = Signal()  # no worker uses the desk any more

    def __init__(self, desk: Desk, source: Source, title: str, *, is_demo: bool = False) -> None:
        super().__init__()
        self._title = title
        self.setAcceptDrops(True)
        self._desk = desk
        self.source = source
        self._is_demo = is_demo
        self._is_closed = False
        self.database = DatabaseBar(desk)
        self._upkeep = Upkeep(self, desk)
        self.commands = Actions(self)
        self._preferences = Preferences(self, self.commands, remembers=not is_demo)
        self.layouts = self._preferences.layouts
        self.sounds = self._preferences.sounds
        self._menus = Menus(self.commands, self.layouts, desk)
        self.finder = FinderPanel(desk)
        self._stack = QStackedWidget()
        self.study = StudyCover(self._stack, desk)
        self.camera = CameraSource(self, None if is_demo else recall_camera())
        self.sources = SourcePanel(source, self.camera, self.commands, remembers=not is_demo)
        self.sidebar = Sidebar(self.sources, self.finder, self.commands, self.layouts)
        content = QWidget()
        self.lock = Lock(self, content, desk, by_itself=not is_demo)
        self.lock.changed.connect(self._enable_actions)
        self.lock.changed.connect(self._show_operator)
        self.lock.handed_over.connect(self.database.forget_last_operator)
        self._show_operator()
        self._name_source()
        for name, action in self.commands.items():
            action.triggered.connect(partial(self._run, name))
        context = Context(desk, self.commands, source, self.camera, self.layouts, self.sounds)
        self.pages = Pages(self._stack, context)
        self.pages.added.connect(self._connect_page)
        self.preparing = Preparing(self, self.pages, source)
        back = self.commands["previous_sample"]
        on = self.commands["next_sample"]
        prompt = {back: on, on: back, self.commands["accept"]: None}
        self._badge_reader = BadgeReader()
        BadgeGuard(self, prompt, typed_after=[self.commands["claim"]]).scanned.connect(self._take_badge)
        self._page_actions = QActionGroup(self)
        self._list_pages()
        self._connect_preferences()
        self.finder.changed.connect(self._enable_actions)
        self.study.changed.connect(self._enable_actions)
        source.worker.busy_changed.connect(self._enable_actions)
        self.setCentralWidget(self.lock)
        self._connect_database()
        self._connect_camera()
        self.database.setObjectName("strip")
        pages = column(self.database, self.study, gap_px=0, grow=self.study)
        content.setLayout(row(self.sidebar, pages, gap_px=0))
        self.resize(self.screen().availableSize().boundedTo(USUAL_SIZE))
        if self.size() != USUAL_SIZE:  # only the window manager knows how much room its frame takes
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.show_page(0)
        self._upkeep.start()

    def _list_pages(self) -> None:
        for place, listing in enumerate(PAGES):
            action = self._page_actions.addAction(self.commands.add_page(tr(listing.title), listing.icon))
            action.triggered.connect(partial(self.show_page, place))
            listed = self.sidebar.add_page(action)
            if listing.is_bench_only:
                self.layouts.bench_only(listed)
            if listing.make is ReviewPage:
                self.waiting = listed

    def _connect_page(self, page: Page) -> None:
        """With what it hands over to another."""
        page.changed.connect(self._enable_actions)
        page.stored.connect(self._upkeep.poll)
        match page:
            case IdentifyPage():
                page.stranger_found.connect(lambda hand: self._go_to(EnrollPage).take_stranger(hand))
            case EvaluatePage():
                page.sample_wanted.connect(lambda key: self._go_to(ReviewPage).show_sample(key))
            case ReviewPage():
                page.subject_wanted.connect(lambda typed: self._go_to(SubjectsPage).show_subject(typed))
            case SubjectsPage():
                page.export_wanted.connect(self.database.export)

    def _connect_preferences(self) -> None:
        self.layouts.changed.connect(self._follow_layout)
        self.sounds.changed.connect(self.sidebar.no_sound.hide)
        self.sounds.played.connect(self.sidebar.no_sound.setHidden)

    def _follow_layout(self) -> None:
        self.study.leave()
        for enlarger in self.page.findChildren(Enlarger):
            enlarger.restore()
        if self.layouts.is_desk and PAGES[self.pages.place].is_bench_only:
            self._go_to(IdentifyPage)
        self._enable_actions()

    def _connect_database(self) -> None:
        self.database.job.worker.busy_changed.connect(self._enable_actions)
        self.database.ended.connect(self._upkeep.poll)
        self._upkeep.counted.connect(self._show_counts)
        self._upkeep.rebuilt.connect(self._show_rebuilt)
        self._upkeep.failed.connect(lambda error: self.sidebar.gallery.setText(explain(error)))
        self._upkeep.erased.connect(self.database.forget_erased)
        self._upkeep.erased.connect(self.study.leave)  # it also holds enrolled samples
        self._upkeep.erased.connect(Forgetting(self, self.pages.built, self.source).run)

    def _connect_camera(self) -> None:
        self.lock.changed.connect(self._direct_camera)
        self.study.changed.connect(self._direct_camera)
        self.camera.changed.connect(self._name_source)
        self.camera.changed.connect(self._enable_actions)
        self.sources.changed.connect(self._enable_actions)

    def _direct_camera(self) -> None:
        """It goes off wherever its picture cannot be seen."""
        is_covered = self._is_closed or self.lock.is_locked or self.study.is_open
        self.camera.serve(None if is_covered else self.page.live)

    def _name_source(self) -> None:
        """The title carries the camera's sign too, for a window that is covered or minimized."""
        camera = self.camera
        self.setWindowTitle(
            tr("Camera on: {title}").format(title=self._title) if camera.is_lit else self._title
        )
        scan = self.commands["scan"]
        scan.setData("camera-outline" if camera.chosen else "scanner")
        if camera.chosen:
            scan.setText(tr("Take now") if camera.is_on else tr("Turn on"))
        else:
            scan.setText(self.source.verb)

    @property
    def page(self) -> Page:
        return self.pages[self.pages.place]

    def show_page(self, place: int) -> None:
        self.study.leave()
        self.pages.turn_to(place)
        if not self.database.busy:
            self.database.dismiss()
        self._page_actions.actions()[place].setChecked(True)
        self._direct_camera()
        self.page.enter()
        self._enable_actions()

    def _go_to(self, kind: type[SomePage]) -> SomePage:
        self.show_page(place_of(kind))
        return self.pages.of(kind)

    def _handlers(self) -> Handlers:
        if self.lock.is_locked:
            return {}
        handlers: Handlers = {"quit": self.close, "help": lambda: HelpSheet(self, self.commands).open()}
        handlers |= self._preferences.handlers()
        if not self._is_demo:
            handlers |= self.lock.handlers()
        if not self.source.worker.busy:
            handlers |= self.sources.handlers()
            handlers["doctor"] = lambda: DoctorDialog(self, self._desk).open()
            handlers |= {"open": self._open, "paste": lambda: self._take(QApplication.clipboard().mimeData())}
            if self.source.has_settings:
                handlers["scanner"] = self.source.set_up
            if not self._is_transferring:
                handlers |= {name: partial(self._transfer, name) for name in TRANSFERS}
        handlers |= self.database.handlers(is_demo=self._is_demo) | self.finder.handlers()
        handlers |= self.study.handlers(self.page)
        if self.database.busy:
            handlers.pop("export_subject", None)
        return self._menus.on_offer(handlers)

    def _take_badge(self, badge: Badge) -> None:
        if self.lock.is_locked or not self.page.takes_badges:
            return
        self.study.leave()
        if (subject_id := self._badge_reader.id_on(badge)) is not None:
            self.page.take_badge(subject_id)
            return
        question = BadgeQuestion(self, *readings(badge))
        question.chosen.connect(partial(self._badge_reader.learn, badge))
        question.chosen.connect(self.page.take_badge)
        question.rejected.connect(self._drop_badge)
        question.open()

    def _drop_badge(self) -> None:
        """Somebody new is at the desk all the same, so the last visit or claim must not go on."""
        if not self._is_closed:
            self.page.handlers()["next"]()
            self.page.notify(tr("The badge was not taken"), tr("Scan it again, or type the id."))

    @property
    def _is_transferring(self) -> bool:
        review = self.pages.if_built(ReviewPage)
        return review is not None and review.transfers.busy

    def _transfer(self, name: str) -> None:
        self._go_to(ReviewPage).transfer_handlers()[name]()

    def _run(self, name: str) -> None:
        if handler := self._handlers().get(name):
            handler()

    def _enable_actions(self) -> None:
        self._menus.show_offer(self._handlers())
        for listing, action in zip(PAGES, self._page_actions.actions(), strict=True):
            is_free = action.isChecked() or not self.source.worker.busy  # a scan belongs to its page
            action.setVisible(not (self.layouts.is_desk and listing.is_bench_only))
            action.setEnabled(is_free and not self.lock.is_locked)

    def _show_operator(self) -> None:
        self.sidebar.show_operator(self._desk)
        self._menus.show_role()

    def _open(self) -> None:
        self.study.leave()
        dialog = photos.photo_dialog(self, several=self.page.takes_several)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.filesSelected.connect(lambda paths: self.page.receive(photos.from_paths(paths)))
        dialog.open()

    def _take(self, mime: QMimeData | None) -> None:
        if self.lock.is_locked:
            return
        self.study.leave()
        if mime and self.page.claim(mime):
            return
        if mime and (source := photos.folder_or_list(mime, ".json")):
            if self.layouts.is_desk:
                self.page.notify(
                    tr("Not imported"), tr("Imports run on the Bench. Press F4, then drop it again.")
                )
            elif self._is_transferring:
                self.page.notify(tr("Not imported"), tr("Wait for the job on the Review page, or cancel it."))
            else:
                self._go_to(ReviewPage).transfers.take(source)
        elif mime and (arrivals := photos.from_mime(mime)):
            self.page.receive(arrivals)
        else:
            self.page.notify(tr("No photo"), tr("Copy a picture or a picture file, then paste again."))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if photos.holds_photo(event.mimeData()) and "open" in self._handlers():
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the user's file
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self._take(event.mimeData())

    def _show_rebuilt(self, done: int, total: int) -> None:
        self.sidebar.gallery.setText(
            tr("Updating samples: {done:,} of {total:,}").format(done=done, total=total)
        )

    def _show_counts(self, counts: Counts) -> None:
        self.waiting.show_count(counts.waiting)
        if not self._upkeep.is_rebuilding:  # each rebuilt sample is a change, which would hide the progress
            self.sidebar.gallery.setText(tr("Subjects enrolled: {count:,}").format(count=counts.subjects))
        self.sidebar.backup_due.setVisible(counts.is_backup_due and not self._is_demo)
        self.page.follow_database()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._is_closed:
            self._is_closed = True
            if typing := self.focusWidget():  # a field is stored when it is left
                typing.clearFocus()
            self._upkeep.stop()
            self.preparing.stop()
            if self.study.view:
                self.study.view.forget()  # or closing would wait for its reading
            self.lock.release()
            self.sounds.close()
            self.source.shut_down()
            self.camera.shut_down()
            for job in self.findChildren(Job):
                job.cancel()
            for worker in self.findChildren(Worker):
                worker.close()
            self.closed.emit()
