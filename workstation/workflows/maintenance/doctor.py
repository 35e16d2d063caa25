"""Checks of what Crease needs. Each imports its libraries itself, so that a broken one spoils no other."""

import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from workstation.storage.errors import StorageError, WrongPassphraseError
from workstation.support.error_log import log_path, log_unexpected
from workstation.support.translation import tr
from workstation.workflows.access.passphrases import PASSPHRASE_VARIABLE, recall_passphrase

if TYPE_CHECKING:
    from workstation.workflows.desk import Desk

_SCANNER_SILENCE_LIMIT_S = 30.0


@dataclass(frozen=True)
class Health:
    state: Literal["ok", "note", "problem"]  # a note: something optional is absent, or was not checked
    text: str  # unless all is well, it ends with the next step

    @property
    def word(self) -> str:
        return {"ok": tr("ok"), "note": tr("note"), "problem": tr("problem")}[self.state]

    def line(self, part: str) -> str:
        return f"{part}: {self.word}. {self.text}"


Check = Callable[[], Health]


def checks(qt: Check, database: Check) -> dict[str, Check]:
    return {
        "Qt": qt,
        "SANE": check_sane,
        tr("Cameras"): check_cameras,
        tr("Model"): check_model,
        tr("Methods"): check_methods,
        tr("Database"): database,
        tr("Log"): check_log,
    }


def examine(check: Check) -> Health:
    try:
        return check()
    except ImportError as error:
        return Health(
            "problem", tr("A library cannot be loaded ({cause}). Install Crease again.").format(cause=error)
        )
    except StorageError as error:
        return Health("problem", str(error))
    except Exception as error:
        return Health("problem", log_unexpected(error))


def check_sane() -> Health:
    from workstation.capture.scanner.records import Fault, ScannerError, why_no_scanner
    from workstation.capture.scanner.scanning import Scanner, missing

    if advice := missing():
        return Health("note", advice)
    try:
        with Scanner(silence_limit_s=_SCANNER_SILENCE_LIMIT_S) as scanner:
            devices = scanner.devices(network=False)
    except ScannerError as error:
        if error.fault in (Fault.CRASHED, Fault.HUNG):
            crashed = tr("A driver crashed while listing scanners.")
            hung = tr("A driver hung while listing scanners.")
            advice = tr(
                "Update SANE, or switch off the drivers that you do not need in "
                "/etc/sane.d/dll.conf. Photos still work."
            )
            return Health("problem", f"{crashed if error.fault is Fault.CRASHED else hung} {advice}")
        return Health("problem", str(error))
    if fault := why_no_scanner(devices, network=False):
        return Health(
            "note", tr("SANE works. {advice} Run `crease scanners --search`.").format(advice=fault.text)
        )
    scanners = ", ".join(f"{it.label} ({it.name})" for it in devices)
    return Health("ok", tr("Local scanners: {scanners}.").format(scanners=scanners))


def check_cameras() -> Health:
    """Turns none of them on."""
    from workstation.capture.camera import devices
    from workstation.capture.camera.faults import denial

    if not devices.CAN_LIST:
        return Health(
            "note", tr("Cameras cannot be listed on this system. Choose one by its number, from 0.")
        )
    if not (cameras := devices.list_cameras()):
        return Health("note", tr("None was found. Plug in a webcam to use one. Videos work without it."))
    listing = tr("Found: {cameras}.").format(cameras=", ".join(f"{it.title} ({it.name})" for it in cameras))
    errors = [error for it in cameras if (error := denial(it))]
    return Health("problem" if errors else "ok", " ".join([listing, *map(str, errors)]))


def check_methods() -> Health:
    from workstation.matching.methods import faults_of_added_methods, offered_methods

    if faults := faults_of_added_methods():
        return Health("problem", " ".join(faults.values()))
    return Health("ok", ", ".join(offered_methods()))


def check_model() -> Health:
    from workstation.detection.finders import model_files

    if not model_files.has_runtime():
        return Health("note", tr(model_files.NO_RUNTIME))
    folder = model_files.default_folder()
    if not any((folder / name).exists() for name in model_files.SHA256):
        return Health(
            "note",
            tr(
                "None in {folder}, so hands need a plain background. Run `crease model get` to add it."
            ).format(folder=folder),
        )
    from ai_edge_litert.interpreter import Interpreter

    try:
        for name in model_files.SHA256:
            Interpreter(model_content=model_files.read_checked(folder, name)).allocate_tensors()
    except model_files.ModelError as error:
        return Health("problem", str(error))
    return Health("ok", tr("The files in {folder} are sound, and load.").format(folder=folder))


def check_database(path: Path) -> Health:
    """Never asks for the passphrase, and leaves the file as it is."""
    from workstation.storage.database import Database, check_file
    from workstation.workflows.access import failed_unlocks
    from workstation.workflows.desk import Desk

    if not os.path.lexists(path):
        return Health(
            "note",
            tr("There is none at {path} yet. Open the window or enroll someone to make it.").format(
                path=path
            ),
        )
    check_file(path)
    if not (os.access(path, os.R_OK | os.W_OK) and os.access(path.parent, os.W_OK)):
        return Health(
            "problem", tr("{path} or its folder is closed to you. Check their permissions.").format(path=path)
        )
    given = os.environ.get(PASSPHRASE_VARIABLE)
    if not (passphrase := given or recall_passphrase(path)):
        return Health(
            "note",
            tr("{path} is there, but was not opened. Set {variable} to try that.").format(
                path=path, variable=PASSPHRASE_VARIABLE
            ),
        )
    try:
        database = Database(path, passphrase, "as_stored")
    except WrongPassphraseError:
        if given:  # the keyring's is nobody's guess
            failed_unlocks.note(path)
        raise
    with closing(Desk(database)) as desk:
        return check_open_database(desk)


def check_open_database(desk: "Desk") -> Health:
    return Health(
        "ok",
        tr("{path} opens. Subjects: {count:,}. `crease check` reads all of it.").format(
            path=desk.database.path, count=desk.subject_count()
        ),
    )


def check_log() -> Health:
    if log_path().exists():
        return Health(
            "note",
            tr("Unexpected errors were written to {log}. Add it to a bug report.").format(log=log_path()),
        )
    return Health("ok", tr("No unexpected error has been logged."))
