"""The commands that read the database: `identify`, `verify`, `subjects` and `duplicates`."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click

from workstation.cli.matching_options import finder_option, method_option
from workstation.cli.options import db_option, images_argument, json_option
from workstation.cli.output import NOT_VERIFIED, SOME_INPUT_FAILED, counted, say, say_json, show_progress
from workstation.cli.unlocking import unlocked
from workstation.detection.records import Parameters
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.desk import Desk
from workstation.workflows.recognition.duplicates import find_duplicates
from workstation.workflows.recognition.identification import (
    Identification,
    claimed_subject_key,
    identify,
    verify,
)
from workstation.workflows.recognition.method_gallery import MethodGallery
from workstation.workflows.recognition.risk import log_risk_of_call, one_in, parse_risk
from workstation.workflows.recognition.screening import likeness
from workstation.workflows.samples.analysis import analyse_file

risk_option = click.option(
    "--risk",
    callback=lambda _context, _option, text: None if text is None else parse_risk(text),
    metavar="1/N",
    help="Name at most 1 stranger in N, for this call. By default the database's risk, at first 1/1000.",
)


@click.command("identify")
@images_argument
@json_option
@db_option
@finder_option
@method_option
@risk_option
def identify_command(
    images: tuple[str, ...],
    as_json: bool,
    db_path: Path | None,
    parameters: Parameters,
    method_name: str,
    risk: float | None,
) -> None:
    """Search the database for the hand in each image."""
    some_failed = False
    with unlocked(db_path, parameters) as desk:
        for name, answer in _answers(desk, images, None, method_name, risk):
            candidates = [{"subject": it.subject_id, "score": it.score} for it in answer.candidates]
            _report(name, answer, as_json, {"candidates": candidates})
            some_failed |= answer.decision == "unusable"
    sys.exit(SOME_INPUT_FAILED if some_failed else 0)


@click.command("verify")
@click.argument("subject")
@click.argument("image")
@json_option
@db_option
@finder_option
@method_option
@risk_option
def verify_command(
    subject: str,
    image: str,
    as_json: bool,
    db_path: Path | None,
    parameters: Parameters,
    method_name: str,
    risk: float | None,
) -> None:
    """Check that IMAGE shows a hand of SUBJECT. Exits 3 unless it matches."""
    with unlocked(db_path, parameters) as desk:
        claimed_subject_key(desk, subject)  # an unknown id is a wrong call, not an unusable image
        [(_, answer)] = _answers(desk, [image], subject, method_name, risk)
    _report(image, answer, as_json, {"score": answer.candidates[0].score if answer.candidates else None})
    sys.exit(0 if answer.decision == "match" else NOT_VERIFIED)


@click.command("subjects")
@json_option
@db_option
def subjects_command(as_json: bool, db_path: Path | None) -> None:
    """List the subjects, and how many samples each has."""
    with unlocked(db_path) as desk:
        subjects = desk.subjects()
    for subject in subjects:
        if as_json:
            say_json({"subject": subject.id, "samples": subject.sample_count})
        else:
            say(f"{subject.id}\t{subject.sample_count}")


@click.command("duplicates")
@json_option
@db_option
def duplicates_command(as_json: bool, db_path: Path | None) -> None:
    """List the pairs of subjects that look like one hand, the most alike first.

    A strong likeness stays listed although the two were judged to be different people.
    """
    with unlocked(db_path) as desk:
        pairs = find_duplicates(desk, partial(show_progress, "Searching:"))
    for pair in pairs:
        if as_json:
            record = {"first": pair.first.id, "second": pair.second.id, "score": pair.score}
            more = {"likeness": likeness(pair.score), "judged_different": pair.is_judged_different}
            say_json(record | more)
        else:
            remark = ", though judged different" if pair.is_judged_different else ""
            say(f"{pair.first.id}\t{pair.second.id}\t{pair.score:.1f}\t{likeness(pair.score)}{remark}")
    if not pairs:
        say("No two subjects look like one hand.", err=True)


def _answers(
    desk: Desk, images: Sequence[str], claimed: str | None, method_name: str, risk: float | None
) -> Iterator[tuple[str, Identification]]:
    def answer(name: str) -> Identification:
        probe = analyse_file(Path(name), desk.parameters)
        if claimed is None:
            return identify(desk, probe, gallery=gallery, risk=risk)
        return verify(desk, claimed, probe, gallery=gallery, risk=risk)

    log_risk_of_call(desk, risk)
    gallery = MethodGallery(desk, method_name, partial(show_progress, "Preparing stored samples:"))
    gallery.refresh(None if claimed is None else claimed_subject_key(desk, claimed))
    for name, result in counted(in_order(answer, images), len(images), "Searching"):
        yield (
            name,
            Identification("unusable", None, failure=result.reason)
            if isinstance(result, Failure)
            else result,
        )


def _report(name: str, answer: Identification, as_json: bool, scores: dict[str, object]) -> None:
    if as_json:
        more = {"reason": answer.reason, "stranger_risk": answer.stranger_risk, "risk": answer.risk}
        say_json(
            {"file": name, "decision": answer.decision, **scores, **more, "mirrored": answer.is_mirrored}
        )
        return
    # A stranger gets no name, not even the nearest.
    shown = answer.candidates[: {"match": 1, "review": 3}.get(answer.decision, 0)]
    names = [f"{candidate.subject_id} (score {answer.score_text(candidate)})" for candidate in shown]
    risk = f" At most 1 stranger in {one_in(answer.risk)} is named." if answer.risk else ""
    say(f"{name}: {', '.join([answer.decision.replace('_', ' '), *names])}. {answer.reason}{risk}")
