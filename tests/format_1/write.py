"""Writes desk.db, the frozen database of format 1. It runs only against Crease 0.1, commit 0e2d3e5:

PYTHONPATH=CHECKOUT_OF_THAT_COMMIT python tests/format_1/write.py NEW_FOLDER
"""

import io
import sys
from contextlib import closing
from pathlib import Path

from PIL import Image
from workstation.workflows.analysis import analyse
from workstation.workflows.enrollment import enroll
from workstation.workflows.erasure import erase, set_retention_days
from workstation.workflows.exporting import export
from workstation.workflows.identification import verify
from workstation.workflows.roster import Roster, store_roster
from workstation.workflows.subject_editing import edit_subject, merge_subjects

from workstation.capture.drawn import draw_hand
from workstation.detection.corrections import Corrections
from workstation.detection.records import Parameters
from workstation.workflows import review
from workstation.workflows.desk import Desk


def hand(person, sample=0, side="right"):
    small = io.BytesIO()
    Image.fromarray(draw_hand(person, sample, side=side).pixels).resize((540, 720)).save(small, "WEBP")
    return analyse(small.getvalue(), Parameters(), file_name=f"{person}_{sample}_{side}.webp")


def fill(desk):
    def put(subject_id, analysis, ruling="flag"):
        return enroll(desk, subject_id, analysis, "Door access", judge=lambda _: ruling)

    desk.operator = "operator 1"
    store_roster(desk, Roster({"plain": "Name Plain", "expected": "Name Expected"}))
    set_retention_days(desk, 365)
    plain = put("plain", hand(1))
    edit_subject(desk, plain.subject.key, "plain", "Name Plain", "A note")
    corrected = review.reanalyse(desk, plain.sample_key, "auto", Corrections(side="right"))
    review.store_reanalysed(desk, *corrected)
    review.reject(desk, put("plain", hand(1, 1)).sample_key, "Smeared")

    put("flagged", hand(2))
    put("flagged", hand(3))  # a mismatch
    put("flagged", hand(4, side="left"))  # the other hand
    put("duplicate", hand(2, 1))

    kept, absorbed = put("kept", hand(5)).subject, put("absorbed", hand(5, 1)).subject
    verify(desk, "absorbed", hand(5, 2))
    merge_subjects(desk, kept.key, absorbed.key)
    put("twin", hand(5, 3), "different")

    gone = put("gone", hand(6)).subject
    export(desk, Path(sys.argv[1], "export"), gone.key)
    erase(desk, gone.key)


with closing(Desk.create(Path(sys.argv[1], "desk.db"), "secret", Parameters())) as desk:
    fill(desk)
