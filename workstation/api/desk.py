"""An open database, under the rules of the commands."""

import logging
import os
from pathlib import Path
from typing import Self

from workstation.api.answers import Answer, Candidate, CheckIn, Enrolled
from workstation.api.samples import Sample, analysis_of, usable
from workstation.matching.methods import DEFAULT_METHOD
from workstation.workflows import desk as workflows
from workstation.workflows.access import opening, passphrases
from workstation.workflows.access.strength import weakness
from workstation.workflows.errors import RefusedError
from workstation.workflows.recognition import identification
from workstation.workflows.recognition.enrollment import ConcernError, describe
from workstation.workflows.recognition.method_gallery import MethodGallery
from workstation.workflows.recognition.unattended import enroll_unattended, judge_for
from workstation.workflows.typed_text import clean_consent_note, clean_subject_id
from workstation.workflows.verdicts.admission import HandCheckIns
from workstation.workflows.verdicts.records import Identification


class Desk:
    """Made by `open_desk`. Any thread may use it, and any method may raise StorageError."""

    def __init__(self, opened: workflows.Desk) -> None:
        self._opened: workflows.Desk | None = opened
        self._galleries: dict[str, MethodGallery] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._opened:
            self._opened.close()
        self._opened = None
        self._galleries.clear()

    def enroll(
        self, subject: str, sample: Sample, consent: str, *, force: bool = False, other_hand: bool = False
    ) -> Enrolled:
        """As `crease enroll`: it is screened, logged, and on disk when this returns. Raises RefusedError.

        `force` stores a likely duplicate or mismatch, flagged for review. `other_hand` vouches that a hand
        which cannot be checked against the subject's samples is theirs.
        """
        subject_id = clean_subject_id(_text(subject, "subject id"))
        note = clean_consent_note(_text(consent, "consent note"))
        judge = judge_for(force=force, other_hand=other_hand)
        try:
            done = enroll_unattended(self._desk, subject_id, usable(sample), sample.path, note, judge)
        except ConcernError as error:
            raise RefusedError(f"{error} Check the id, or give force=True.") from None
        flags = tuple(map(describe, done.flagged))
        return Enrolled(done.subject.id, done.subject.sample_count, done.is_new, flags)

    def identify(self, sample: Sample, *, method: str = DEFAULT_METHOD, check_in: bool = False) -> Answer:
        """As `crease identify`, at the database's risk. The search is logged; `check_in` records a match."""
        gallery, check_ins = self._gallery(method), HandCheckIns() if check_in else None
        return _answer(
            identification.identify(self._desk, analysis_of(sample), gallery=gallery, check_ins=check_ins)
        )

    def verify(
        self, subject: str, sample: Sample, *, method: str = DEFAULT_METHOD, check_in: bool = False
    ) -> Answer:
        """As `crease verify`. Raises RefusedError if nobody has this id."""
        claimed = _text(subject, "subject id")
        gallery, check_ins = self._gallery(method), HandCheckIns() if check_in else None
        return _answer(
            identification.verify(
                self._desk, claimed, analysis_of(sample), gallery=gallery, check_ins=check_ins
            )
        )

    def subjects(self) -> dict[str, int]:
        """Each id, with how many samples it has."""
        return {it.id: it.sample_count for it in self._desk.subjects()}

    @property
    def _desk(self) -> workflows.Desk:
        if self._opened is None:
            raise ValueError("The desk is closed. Use it inside its `with` block, or open it again.")
        return self._opened

    def _gallery(self, method: str) -> MethodGallery:
        """Kept, since a method without stored templates must read every stored picture."""
        if method not in self._galleries:
            self._galleries[method] = MethodGallery(self._desk, method)
        return self._galleries[method]


def open_desk(path: str | os.PathLike[str], passphrase: str) -> Desk:
    """Opens an encrypted database, or creates it. Raises WrongPassphraseError or another StorageError."""
    file = Path(path).expanduser().absolute()  # the program may change its folder while the desk is open
    _text(passphrase, "passphrase")
    if os.path.lexists(file):
        return Desk(opening.open_given(file, passphrase))
    passphrases.check_new_passphrase(passphrase, passphrase)
    if remark := weakness(passphrase, "passphrase"):
        logging.getLogger("workstation").warning(remark)
    return Desk(opening.create(file, passphrase))


def _text(given: str, what: str) -> str:
    """A number is not converted: 7 may have been 007."""
    if not isinstance(given, str):
        raise TypeError(f"The {what} must be a str, not {type(given).__name__}.")
    return given


def _answer(found: Identification) -> Answer:
    made = found.check_in
    return Answer(
        decision=found.decision,
        candidates=tuple(Candidate(it.subject_id, it.score) for it in found.candidates),
        reason=found.reason,
        risk=found.risk,
        stranger_risk=found.stranger_risk,
        mirrored=found.is_mirrored,
        alert=found.alert or None,
        fields=dict(found.recognition.fields) if found.recognition else {},
        enrolled_picture=found.is_enrolled_picture,
        owner=found.owner.candidate.subject_id if found.owner else None,
        check_in=CheckIn(made.subject_id, made.time, made.operator, made.how, made.earlier) if made else None,
    )
