"""The one table of what the operator can do. It feeds menus, buttons, tooltips and the help sheet."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from workstation.support.translation import tr
from workstation.ui.text import plain_tooltip
from workstation.workflows.access.roles import Duty

Handlers = dict[str, Callable[[], object]]  # by the name of the action
# No other action repeats, so a held Space takes one sample.
REPEATING = (
    *("zoom_in", "zoom_out", "next_handle", "previous_handle"),
    *("brighter", "darker", "more_contrast", "less_contrast"),
)
TRANSFERS = ("import_folder", "import_labels", "import_corrections", "export_geometry")  # Review runs them
BENCH_ONLY = (*TRANSFERS, "finder", "get_model", "study", "workings")
# The workflows refuse these to an operator. The window only says so beforehand.
DUTIES = {
    "erase": Duty.ERASE,
    "merge_records": Duty.MERGE,
    "move_sample": Duty.MERGE,
    "undo_merge": Duty.MERGE,
    "merge_database": Duty.MERGE,
    "export_subject": Duty.EXPORT,
    "export_all": Duty.EXPORT,
    "export_geometry": Duty.EXPORT,
    "restore": Duty.RESTORE,
    "delete_picture": Duty.ERASE,
    "retention": Duty.RETENTION,
    "passphrase": Duty.PASSPHRASE,
    "accounts": Duty.ACCOUNTS,
    "risk": Duty.RISK,
    "export_check_ins": Duty.EXPORT,
    "check_in_retention": Duty.RETENTION,
    "erase_unenrolled": Duty.ERASE,
}


@dataclass(frozen=True)
class Entry:
    name: str
    text: str
    keys: str
    icon: str
    hint: str


def _table() -> dict[str, list[Entry]]:
    """By menu. Qt gives bare keys to a text field that has the focus, not to these."""
    one_stage = tr("Restore the automatic result of one stage")
    # fmt: off
    return {
        tr("&File"): [
            Entry("open", tr("Open photos…"), "Ctrl+O", "image-outline", tr("Use photos or videos")),
            Entry("paste", tr("Paste photo"), "Ctrl+V", "content-paste", tr("Use the copied photo")),
            Entry("import_folder", tr("Import folder…"), "Ctrl+I", "folder-open-outline",
                  tr("Import a folder of photos")),
            Entry("import_labels", tr("Import labels file…"), "Ctrl+L", "file-delimited-outline",
                  tr("Import the photos that a labels file lists")),
            Entry("import_roster", tr("Import roster…"), "Ctrl+R", "account-group-outline",
                  tr("Import ids and names to pick from")),
            Entry("import_corrections", tr("Import corrections…"), "", "file-import-outline",
                  tr("Apply exported corrections or COCO keypoints")),
            Entry("export_geometry", tr("Export for training…"), "Ctrl+E", "file-export-outline",
                  tr("Export images, masks, ROIs and keypoints")),
            Entry("finder", tr("Finder…"), "", "hand-back-right-outline", tr("Choose how hands are found")),
            Entry("get_model", tr("Get the hand model…"), "", "download-outline",
                  tr("Download the model that finds hands")),
            Entry("scanner", tr("Scanner…"), "Ctrl+,", "cog-outline", tr("Choose and set up a scanner")),
            Entry("source", tr("Scanner or camera…"), "", "swap-horizontal",
                  tr("Choose where samples come from")),
            Entry("camera", tr("Camera on or off"), "Ctrl+K", "camera-outline",
                  tr("Turn the camera on or off")),
            Entry("play_video", tr("Play a video…"), "", "video-outline", tr("Play a video as the camera")),
            Entry("operator", tr("Operator and lock…"), "", "account-clock-outline",
                  tr("Set your name and the idle time")),
            Entry("lock", tr("Lock now"), "Ctrl+Shift+L", "lock-outline", tr("Lock the window now")),
            Entry("hand_over", tr("Hand over"), "F8", "account-switch-outline",
                  tr("Let the next operator sign in")),
            Entry("quit", tr("Quit"), "Ctrl+Q", "exit-to-app", tr("Quit; enrolled samples are stored")),
        ],
        tr("&Sample"): [
            Entry("scan", tr("Scan"), "Space", "scanner", tr("Take a sample")),
            Entry("keep", tr("Keep this sample"), "K", "check", tr("Enroll a doubtful or corrected sample")),
            Entry("cancel", tr("Cancel"), "Esc", "close", tr("Stop the scan, or clear the sample")),
            Entry("next", tr("Next person"), "Ctrl+N", "account-arrow-right-outline",
                  tr("Clear the page for the next person")),
            Entry("finish", tr("Finish the visit"), "E", "check-all",
                  tr("End the visit with the samples so far, as for somebody with one hand")),
            Entry("retake", tr("Retake the sample"), "Ctrl+T", "camera-retake-outline",
                  tr("Replace the marked sample of this visit")),
            Entry("delete_sample", tr("Delete the sample"), "Ctrl+D", "delete-outline",
                  tr("Delete the marked sample of this visit")),
            Entry("earlier_sample", tr("Earlier sample"), "Ctrl+Up", "chevron-left",
                  tr("Mark an earlier sample of this visit")),
            Entry("name_walk_in", tr("Type a name"), "Ctrl+Shift+N", "account-edit-outline",
                  tr("Type the name of somebody who is not listed")),
            Entry("routine", tr("Hands and samples…"), "", "tune",
                  tr("Set how many hands and samples a visit takes")),
            Entry("claim", tr("Verify an id"), "V", "card-account-details-outline",
                  tr("Type the id that the person claims")),
            Entry("risk", tr("Risk…"), "", "shield-account-outline",
                  tr("Set how rarely a stranger may get a match. Stricter gives more people “Not sure”")),
            Entry("same", tr("Same"), "S", "account-check-outline", tr("The two are the same person")),
            Entry("different", tr("Different"), "D", "account-multiple-outline",
                  tr("The two are different people")),
            Entry("refuse", tr("Refuse"), "X", "account-cancel-outline",
                  tr("Refuse to enroll a hand that is enrolled already")),
            Entry("enroll_stranger", tr("Enroll"), "E", "account-plus-outline",
                  tr("Enroll a stranger from the same scan")),
        ],
        tr("&Correct"): [
            Entry("undo", tr("Undo"), "Ctrl+Z", "undo", tr("Undo a correction or a decision")),
            Entry("redo", tr("Redo"), "Ctrl+Shift+Z", "redo", tr("Redo it")),
            Entry("palm", tr("Point at the palm"), "P", "gesture-tap", tr("Say which region is the hand")),
            Entry("place", tr("Place a finger"), "N", "vector-line", tr("Place a finger by two clicks")),
            Entry("place_palm", tr("Place the palm"), "B", "vector-triangle",
                  tr("Place the palm’s box by three clicks")),
            Entry("rename", tr("Rename finger…"), "F2", "rename-outline", tr("Rename the selected finger")),
            Entry("leave_out", tr("Leave out or use again"), "Del", "eye-off-outline",
                  tr("Leave the selected finger or palm out, or use it again")),
            Entry("side", tr("Other hand"), "H", "swap-horizontal", tr("Change between left and right hand")),
            Entry("next_handle", tr("Next handle"), "]", "chevron-right", tr("Select the next handle")),
            Entry("previous_handle", tr("Previous handle"), "[", "chevron-left",
                  tr("Select the previous handle")),
            Entry("reset_threshold", tr("Restore threshold and region"), "", "restore", one_stage),
            Entry("reset_fingers", tr("Restore names and side"), "", "restore", one_stage),
            Entry("reset_axes", tr("Restore axes"), "", "restore", one_stage),
            Entry("reset_peaks", tr("Restore peaks"), "", "restore", one_stage),
            Entry("reset_boxes", tr("Restore the fingers’ boxes"), "", "restore", one_stage),
            Entry("reset_palm", tr("Restore the palm’s box"), "", "restore", one_stage),
            Entry("reset_all", tr("Restore all"), "R", "restore", tr("Restore the automatic result")),
        ],
        tr("&Review"): [
            Entry("accept", tr("Accept"), "Space", "check", tr("Accept the sample and go to the next")),
            Entry("reject", tr("Reject…"), "X", "close", tr("Reject the sample, with a reason")),
            Entry("show_subject", tr("Subject"), "U", "account-outline",
                  tr("See the subject’s other samples")),
            Entry("assign_picture", tr("Give a subject…"), "G", "account-plus-outline",
                  tr("Say whose hand a picture with no subject shows")),
            Entry("delete_picture", tr("Delete…"), "", "delete-outline",
                  tr("Delete a picture that has no subject")),
            Entry("previous_sample", tr("Previous"), "A", "chevron-left", tr("Go to the previous sample")),
            Entry("next_sample", tr("Next"), "D", "chevron-right", tr("Go to the next sample")),
            Entry("contact_sheet", tr("Contact sheet"), "C", "view-grid-outline",
                  tr("See the ROIs of many samples at once")),
        ],
        tr("S&ubjects"): [
            Entry("find_subject", tr("Search"), "Ctrl+F", "magnify", tr("Search the list")),
            Entry("open_sample", tr("Open samples"), "Space", "image-outline",
                  tr("See and correct the samples")),
            Entry("move_sample", tr("Move to another subject…"), "Ctrl+M", "account-arrow-right-outline",
                  tr("Move the sample to the right person")),
            Entry("record_consent", tr("Consent…"), "", "file-sign", tr("Record a new consent")),
            Entry("merge_records", tr("Merge…"), "", "call-merge", tr("Merge two records of one person")),
            Entry("undo_merge", tr("Undo merge…"), "", "call-split", tr("Part the records merged last")),
            Entry("export_subject", tr("Export…"), "", "export-variant", tr("Export this subject")),
            Entry("erase", tr("Erase…"), "", "delete-forever-outline", tr("Erase this person for good")),
            Entry("find_duplicates", tr("Find duplicates"), "", "account-multiple-outline",
                  tr("Find people enrolled twice")),
            Entry("retention", tr("Retention period…"), "", "calendar-clock-outline",
                  tr("Set how long people are kept")),
        ],
        tr("Check-&ins"): [
            Entry("admit", tr("Admit…"), "A", "account-check-outline",
                  tr("Check somebody in on other proof than the hand")),
            Entry("turn_away", tr("Refuse…"), "X", "account-cancel-outline",
                  tr("Record that somebody was turned away")),
            Entry("next_list", tr("Next list"), "Ctrl+Tab", "tab", tr("Go to the next list of the page")),
            Entry("earlier_days", tr("Earlier"), "Alt+Left", "chevron-left", tr("List the days before")),
            Entry("later_days", tr("Later"), "Alt+Right", "chevron-right", tr("List the days after")),
            Entry("export_check_ins", tr("Export list…"), "Ctrl+S", "export-variant",
                  tr("Export the list on show as xlsx or CSV")),
            Entry("check_in_retention", tr("Retention…"), "", "calendar-clock-outline",
                  tr("Set how long check-ins are kept")),
            Entry("erase_unenrolled", tr("Erase who is not enrolled…"), "", "delete-forever-outline",
                  tr("Erase the chosen person from the roster, with their check-ins")),
        ],
        tr("&Database"): [
            Entry("backup", tr("Back up…"), "Ctrl+B", "database-arrow-down-outline",
                  tr("Make a checked, encrypted copy")),
            Entry("restore", tr("Restore…"), "", "backup-restore", tr("Go back to a backup")),
            Entry("merge_database", tr("Merge another database…"), "", "database-plus-outline",
                  tr("Bring in another desk’s database")),
            Entry("export_all", tr("Export everybody…"), "", "export-variant",
                  tr("Export everybody in open formats")),
            Entry("check", tr("Check"), "", "database-check-outline", tr("Verify the database")),
            Entry("passphrase", tr("Change passphrase…"), "", "key-variant", tr("Change the passphrase")),
            Entry("accounts", tr("Accounts…"), "", "account-key-outline",
                  tr("Add operators, each with a password and a role")),
            Entry("audit_log", tr("Audit log"), "", "history", tr("Read who did what, and when")),
        ],
        tr("&Evaluate"): [
            Entry("evaluate", tr("Run"), "Space", "play", tr("Evaluate the last source, or the database")),
            Entry("evaluate_folder", tr("Folder…"), "", "folder-open-outline", tr("Evaluate a folder")),
            Entry("evaluate_labels", tr("Labels file…"), "", "file-delimited-outline",
                  tr("Evaluate a labels file")),
            Entry("evaluate_database", tr("Database"), "", "database-outline", tr("Evaluate this database")),
            Entry("evaluate_settings", tr("Settings file…"), "", "tune", tr("Use a TOML file of settings")),
            Entry("evaluate_scores", tr("Scores…"), "", "file-table-outline",
                  tr("Evaluate another program’s scores")),
            Entry("compare_runs", tr("Side by side…"), "", "compare-horizontal",
                  tr("Set a saved evaluation beside this one")),
            Entry("worst_pairs", tr("Worst pairs"), "T", "compare", tr("See the pairs in the tails")),
            Entry("save_report", tr("Save report…"), "Ctrl+S", "file-chart-outline",
                  tr("Save the report, scores and figures")),
        ],
        tr("&View"): [
            Entry("layout", tr("Desk layout"), "F4", "view-dashboard-outline",
                  tr("Change between the Desk, with a large verdict, and the Bench")),
            Entry("sound", tr("Sound"), "", "volume-off", tr("Sound each verdict, or keep silent")),
            Entry("fit", tr("Fit"), "F", "fit-to-screen-outline", tr("Show the whole image")),
            Entry("pixels", tr("Real pixels"), "1", "magnify-scan", tr("Show the image at its full size")),
            Entry("zoom_in", tr("Zoom in"), "+", "magnify-plus-outline", tr("Zoom in, as the wheel does")),
            Entry("zoom_out", tr("Zoom out"), "-", "magnify-minus-outline", tr("Zoom out")),
            Entry("marks", tr("Marks"), "M", "vector-square", tr("Show or hide axes, boxes and outline")),
            Entry("enlarge", tr("Fill the page"), "Z", "arrow-expand",
                  tr("Let the panel under the pointer fill the page, or go back")),
            Entry("brighter", tr("Brighter"), ".", "brightness-7", tr("Show the image brighter")),
            Entry("darker", tr("Darker"), ",", "brightness-5", tr("Show the image darker")),
            Entry("more_contrast", tr("More contrast"), ">", "contrast-circle", tr("Show more contrast")),
            Entry("less_contrast", tr("Less contrast"), "<", "circle-half", tr("Show less contrast")),
            Entry("plain_image", tr("Plain image"), "0", "image-outline",
                  tr("Show the image’s own brightness and contrast")),
            Entry("study", tr("Study the papers"), "Y", "flask-outline",
                  tr("See every step of a paper on this picture, and change its constants")),
            Entry("live", tr("Picture or stages"), "L", "camera-flip-outline",
                  tr("Change between the picture and the stages")),
            Entry("compare", tr("Compare"), "C", "compare", tr("Show the probe beside the candidate")),
            Entry("overlay", tr("Overlay"), "O", "layers-outline", tr("Lay the two on one another")),
            Entry("reveal", tr("Names"), "I", "eye-outline", tr("Show or hide the candidates’ ids")),
            Entry("workings", tr("Workings"), "W", "function-variant", tr("Show what the method computes")),
        ],
        tr("&Help"): [
            Entry("help", tr("Keys"), "F1", "keyboard-outline", tr("Show this list of keys")),
            Entry("doctor", tr("Doctor…"), "", "stethoscope", tr("Check what Crease needs")),
        ],
    }
    # fmt: on


class Actions(dict[str, QAction]):
    """The window's actions by name, each in its menu. Every page gets a numbered key."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__()
        self._window = window
        self.menus: dict[str, QMenu] = {}
        self._pages = 0
        for title, entries in _table().items():
            self.menus[title] = window.menuBar().addMenu(title)
            for entry in entries:
                self.menus[title].addAction(self._make(entry))

    def add_page(self, title: str, icon: str) -> QAction:
        self._pages += 1
        hint = tr("Go to {page}").format(page=title)
        action = self._make(Entry(f"page_{self._pages}", title, f"Ctrl+{self._pages}", icon, hint))
        action.setCheckable(True)
        self.menus[tr("&View")].insertAction(self["layout"], action)
        return action

    def _make(self, entry: Entry) -> QAction:
        action = self[entry.name] = QAction(entry.text, self._window)
        action.setShortcut(QKeySequence(entry.keys))
        action.setAutoRepeat(entry.name in REPEATING)
        action.setData(entry.icon)
        action.setWhatsThis(entry.hint)
        action.setToolTip(plain_tooltip(f"{entry.hint} ({keys_of(action)})" if entry.keys else entry.hint))
        return action


def keys_of(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
