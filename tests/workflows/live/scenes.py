"""Streams of drawn stills, and what a live workflow makes of them."""

from functools import cache

import cv2
import numpy as np

from workstation.capture.camera.records import VideoFrame
from workstation.capture.drawn import draw_hand
from workstation.capture.drawn.skin import GROUND
from workstation.workflows.live.records import Answered

SIZE_PX = (600, 800)
EMPTY = np.full((*SIZE_PX[::-1], 3), GROUND, np.uint8)


@cache
def still(person, sample=1):
    return cv2.resize(draw_hand(person, sample).pixels, SIZE_PX, interpolation=cv2.INTER_AREA)


class Player:
    def __init__(self, follower, fps=10):
        self.follower = follower
        self.fps = fps
        self.steps = []

    def play(self, pictures):
        """Returns the events of these pictures."""
        first = len(self.steps)
        for pixels in pictures:
            self.steps.append(self.follower.feed(VideoFrame(pixels, len(self.steps) / self.fps)))
        return [event for step in self.steps[first:] for event in step.events]

    def play_out(self, pictures):
        return [*self.play(pictures), *self.follower.finish()]

    @property
    def instruction(self):
        return self.steps[-1].guide.instruction


def verdicts(events):
    """The id that each answer names, or else its decision."""
    answers = [it.answer for it in events if isinstance(it, Answered)]
    return [it.candidates[0].subject_id if it.decision == "match" else it.decision for it in answers]


def story(events):
    return [f"{type(it).__name__} {it.presentation}" for it in events]
