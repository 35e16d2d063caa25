"""The samples of a visit so far, and the files that were passed over."""

from workstation.detection.geometry import Array
from workstation.support.translation import tr
from workstation.ui.actions import Actions
from workstation.ui.pages.enroll.messages import first_few
from workstation.ui.widgets.parts import ActionButton, Card, Thumbnail, column, label, row
from workstation.workflows.recognition.visit import SAMPLES_A_VISIT, Visit
from workstation.workflows.samples.editing import OpenSample

LISTED_FILES = 3
THUMBNAIL_PX = 240
SLOT_HEIGHT_PX = 104


class SamplesCard(Card):
    def __init__(self, actions: Actions) -> None:
        self._thumbnails: dict[int, Array] = {}  # by sample key
        self.slots = [Thumbnail(str(number + 1)) for number in range(SAMPLES_A_VISIT)]
        self.count = label(role="strong")
        self.passed_over = label(role="error", wrap=True)
        for slot in self.slots:
            slot.setFixedHeight(SLOT_HEIGHT_PX)
        advice = tr("Each is stored at once. After the third, the cursor returns for the next id.")
        heading = row(label(tr("Samples"), "heading"), None, self.count)
        slots = row(*self.slots, gap_px=6)
        caption = label(advice, "caption", wrap=True)
        next_person = ActionButton(actions["next"])
        super().__init__(column(heading, slots, self.passed_over, caption, None, next_person, gap_px=6))

    def add_thumbnail(self, sample_key: int, sample: OpenSample) -> None:
        self._thumbnails[sample_key] = sample.analysis.detection.picture.reduced(THUMBNAIL_PX).pixels

    def show_visit(self, visit: Visit | None) -> None:
        """Forgets the thumbnails of any other."""
        keys = visit.sample_keys if visit else []
        self._thumbnails = {key: self._thumbnails[key] for key in keys}
        for place, slot in enumerate(self.slots):
            slot.set_pixels(self._thumbnails[keys[place]] if place < len(keys) else None)
        total = visit.sample_total if visit else SAMPLES_A_VISIT
        self.count.setText(tr("{done} of {total}").format(done=len(keys), total=total))
        self._list_passed_over(visit.passed_over if visit else [])

    def _list_passed_over(self, file_names: list[str]) -> None:
        text = tr("Not enrolled ({count}): {files}")
        text = text.format(count=len(file_names), files=first_few(file_names, LISTED_FILES))
        self.passed_over.setText(text if file_names else "")
