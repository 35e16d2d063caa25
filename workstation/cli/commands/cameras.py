"""The `cameras` command."""

from dataclasses import asdict

import click

from workstation.capture.camera.devices import list_cameras
from workstation.cli.options import json_option
from workstation.cli.output import say, say_json


@click.command("cameras")
@json_option
def cameras_command(as_json: bool) -> None:
    """List cameras by the names that `identify --camera` takes. None is turned on."""
    cameras = list_cameras()
    for camera in cameras:
        if as_json:
            say_json(asdict(camera))
        else:
            say(f"{camera.name}\t{camera.title}")
    if not cameras:
        say("No camera was found. Plug one in, or give a video to `crease identify --camera`.", err=True)
