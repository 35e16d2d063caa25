"""`identify --camera`: one line a presentation, as it happens."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime

import click

from workstation.capture.camera.records import CameraError, Stream
from workstation.capture.camera.streams import open_stream
from workstation.cli.answers import answer_line, search_record
from workstation.cli.output import check_output_is_read, say, say_json
from workstation.workflows.live.identifying import LiveIdentifier
from workstation.workflows.live.records import Answered, Event


def follow_camera(camera: str, identifier: LiveIdentifier, as_json: bool) -> None:
    """Until the video ends, a signal comes, the reader goes or the camera fails."""
    try:
        with closing(open_stream(camera)) as stream:
            say(f"Watching {camera}. Ctrl+C stops.", err=True)
            _report(camera, _instructed(stream, identifier), as_json)
    except CameraError as error:
        is_unnamed = error.fault == "unreadable"  # as with photos, a video's error does not name the file
        raise click.ClickException(f"{camera}: {error}" if is_unnamed else str(error)) from error


def _instructed(stream: Stream, identifier: LiveIdentifier) -> Iterator[Event]:
    """The stream's events. Each new instruction is said on the way."""
    said = None
    while frame := stream.read():
        check_output_is_read()  # or the camera would stay on until the next person came
        step = identifier.feed(frame)
        yield from step.events
        if step.guide.instruction is not said:
            said = step.guide.instruction
            say(said.text, err=True)
    yield from identifier.finish()


def _report(camera: str, events: Iterable[Event], as_json: bool) -> None:
    for event in events:
        if not isinstance(event, Answered):
            continue
        if as_json:
            say_json(search_record(camera, event.answer) | _circumstances(event))
        else:
            place = f"{camera}, presentation {event.presentation} at {event.time_s:.1f} s"
            say(answer_line(place, event.answer, checks_in=event.check_ins is not None))


def _circumstances(answered: Answered) -> dict[str, object]:
    return {
        "presentation": answered.presentation,
        "time": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "time_s": round(answered.time_s, 3),
        "movement_checked": not answered.is_attended,
    }
