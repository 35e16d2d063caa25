"""The commands that search the database: `identify` and `verify`."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click

from workstation.cli.answers import answer_line, claim_record, search_record
from workstation.cli.matching_options import finder_option, method_option
from workstation.cli.options import db_option, json_option
from workstation.cli.output import NOT_VERIFIED, SOME_INPUT_FAILED, counted, say, say_json, show_progress
from workstation.cli.unlocking import unlocked
from workstation.detection.records import Parameters
from workstation.workflows.batch import Failure
from workstation.workflows.desk import Desk
from workstation.workflows.recognition.identification import claimed_subject_key
from workstation.workflows.recognition.method_gallery import MethodGallery
from workstation.workflows.recognition.risk import log_risk_of_call, parse_risk
from workstation.workflows.recognition.unattended import answer_file, each_file
from workstation.workflows.verdicts.records import Identification

risk_option = click.option(
    "--risk",
    callback=lambda _context, _option, text: None if text is None else parse_risk(text),
    metavar="1/N",
    help="Name at most 1 stranger in N, for this call. By default the database's risk, at first 1/1000.",
)
check_in_option = click.option(
    "--check-in",
    "checks_in",
    is_flag=True,
    help="Record each match as a check-in, for `crease checkins`. Without it, none is recorded.",
)


@click.command("identify")
@click.argument("images", nargs=-1, metavar="[IMAGE]...")
@click.option(
    "--camera",
    metavar="DEVICE|VIDEO",
    help="Follow a camera from `crease cameras`, or a video, and print one answer a presentation.",
)
@click.option(
    "--attended",
    "is_attended",
    is_flag=True,
    help="With --camera: somebody sees that the hands are real, so they need not move.",
)
@check_in_option
@json_option
@db_option
@finder_option
@method_option
@risk_option
def identify_command(
    images: tuple[str, ...],
    camera: str | None,
    is_attended: bool,
    checks_in: bool,
    as_json: bool,
    db_path: Path | None,
    parameters: Parameters,
    method_name: str,
    risk: float | None,
) -> None:
    """Search the database for the hand in each image or video, or for each hand that a camera sees."""
    _check_source(images, camera, is_attended)
    some_failed = False
    with unlocked(db_path, parameters) as desk:
        if camera is not None:
            _follow(desk, camera, is_attended, checks_in, as_json, method_name, risk)
            return
        for name, answer in _answers(desk, images, None, checks_in, method_name, risk):
            if as_json:
                say_json(search_record(name, answer))
            else:
                say(answer_line(name, answer, checks_in=checks_in))
            some_failed |= answer.decision == "unusable"
    sys.exit(SOME_INPUT_FAILED if some_failed else 0)


@click.command("verify")
@click.argument("subject")
@click.argument("image")
@check_in_option
@json_option
@db_option
@finder_option
@method_option
@risk_option
def verify_command(
    subject: str,
    image: str,
    checks_in: bool,
    as_json: bool,
    db_path: Path | None,
    parameters: Parameters,
    method_name: str,
    risk: float | None,
) -> None:
    """Check that IMAGE, or a video, shows a hand of SUBJECT. Exits 3 unless it matches, and on an alert."""
    with unlocked(db_path, parameters) as desk:
        claimed_subject_key(desk, subject)  # an unknown id is a wrong call, not an unusable image
        [(_, answer)] = _answers(desk, [image], subject, checks_in, method_name, risk)
    if as_json:
        say_json(claim_record(image, answer))
    else:
        say(answer_line(image, answer, checks_in=checks_in))
    sys.exit(0 if answer.decision == "match" else NOT_VERIFIED)


def _check_source(images: Sequence[str], camera: str | None, is_attended: bool) -> None:
    if images and camera is not None:
        raise click.UsageError("Give images or --camera, not both.")
    if is_attended and camera is None:
        raise click.UsageError("--attended goes with --camera. Images and videos need no movement.")
    if not images and not camera:
        raise click.UsageError("Give an IMAGE or a video, or --camera with a name from `crease cameras`.")


def _follow(
    desk: Desk,
    camera: str,
    is_attended: bool,
    checks_in: bool,
    as_json: bool,
    method_name: str,
    risk: float | None,
) -> None:
    from workstation.cli.following import follow_camera  # other calls need not load it
    from workstation.workflows.live.identifying import LiveIdentifier

    gallery = _ready_gallery(desk, None, method_name, risk)
    desk.warm_up()
    identifier = LiveIdentifier(
        desk, is_attended=is_attended, gallery=gallery, risk=risk, shows_probe=False, checks_in=checks_in
    )
    follow_camera(camera, identifier, as_json)


def _answers(
    desk: Desk,
    images: Sequence[str],
    claimed: str | None,
    checks_in: bool,
    method_name: str,
    risk: float | None,
) -> Iterator[tuple[str, Identification]]:
    gallery = _ready_gallery(desk, claimed, method_name, risk)
    results = each_file(
        lambda path: answer_file(desk, path, claimed, gallery, risk, checks_in=checks_in), images
    )
    for name, result in counted(results, len(images), "Searching"):
        yield (
            name,
            Identification("unusable", None, failure=result.reason)
            if isinstance(result, Failure)
            else result,
        )


def _ready_gallery(desk: Desk, claimed: str | None, method_name: str, risk: float | None) -> MethodGallery:
    log_risk_of_call(desk, risk)
    gallery = MethodGallery(desk, method_name, partial(show_progress, "Preparing stored samples:"))
    gallery.refresh(None if claimed is None else claimed_subject_key(desk, claimed))
    return gallery
