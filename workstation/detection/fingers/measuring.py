"""Takes placed fingers through the shared stages: strip, Radon peaks, ROI boxes and matching frame."""

import math
from collections.abc import Sequence
from functools import cache

from workstation.detection.corrections import Corrections, FingerCorrection
from workstation.detection.fingers import creases
from workstation.detection.fingers.assignment import found_places
from workstation.detection.fingers.creases import Jury, Reading
from workstation.detection.fingers.placement import Marked, place_fingers
from workstation.detection.fingers.rois import roi_box
from workstation.detection.fingers.stripe_removal import clean_strip
from workstation.detection.fingers.strips import CENTRE_ROW, cut_strip
from workstation.detection.geometry import Array, Frame, Point, as_point
from workstation.detection.names import CREASE_NAMES, CreaseName
from workstation.detection.papers import xu_peaks
from workstation.detection.picture import Picture
from workstation.detection.records import Crease, Finger, FingerPlace, Hand, Parameters, Strip, Waves


def measure_fingers(
    picture: Picture,
    parameters: Parameters,
    hand: Hand,
    places: Sequence[FingerPlace],
    corrections: Corrections,
    waves: Waves,
) -> tuple[Finger, ...]:
    if not places:
        return ()

    @cache
    def projected(place: FingerPlace) -> tuple[Strip, Array]:
        strip = clean_strip(cut_strip(picture, place.axis), place.width_px, waves)
        return strip, creases.project(strip, place.width_px)

    found = {place.name: place for place in found_places(hand, corrections)}
    jury = Jury({name: projected(place)[1] for name, place in found.items()}, hand.length_spread)
    marked = []
    readings = []
    for place in places:
        strip, projection = projected(place)
        reading = jury.read(place.name, projection, {}, is_as_found=place == found.get(place.name))
        if parameters.finder == "meanshift":
            reading = xu_peaks.read_finger(picture, place, strip, parameters.meanshift, reading)
        fixed = _fixed_columns(strip, corrections.of(place.name))
        if _is_on_another_group(reading, fixed):
            others = jury.read(place.name, projection, fixed, is_as_found=False).peaks
        else:
            others = reading.peaks
        proximal, distal = (fixed.get(*it) for it in zip(CREASE_NAMES, others, strict=True))
        axis_moved = _moved_lengths(place, found.get(place.name))
        proximal_moved_steps = abs(fixed.get("proximal", reading.peaks[0]) - reading.peaks[0])
        marked.append(Marked(place, strip, (proximal, distal), axis_moved, proximal_moved_steps))
        readings.append(reading)
    return tuple(
        _finger(finger, reading, frame, corrections.of(finger.place.name))
        for finger, reading, frame in zip(marked, readings, place_fingers(marked), strict=True)
    )


def _fixed_columns(strip: Strip, correction: FingerCorrection) -> dict[CreaseName, float]:
    return {name: float(strip.frame.from_original(point)[0]) for name, point in correction.peaks.items()}


def _is_on_another_group(reading: Reading, fixed: dict[CreaseName, float]) -> bool:
    """Then the other peak is likely wrong too. A nudge within a group leaves it alone."""
    found = dict(zip(CREASE_NAMES, reading.peaks, strict=True))
    return any(abs(column - found[name]) > creases.GROUP_REACH_STEPS for name, column in fixed.items())


def _moved_lengths(place: FingerPlace, found: FingerPlace | None) -> float:
    if found is None:
        return math.inf
    moved_px = max(math.dist(place.axis.base, found.axis.base), math.dist(place.axis.tip, found.axis.tip))
    return moved_px / found.axis.length_px


def _finger(marked: Marked, reading: Reading, frame: Frame, correction: FingerCorrection) -> Finger:
    def on_axis(column: float) -> Point:
        return as_point(marked.strip.frame.to_original((column, CENTRE_ROW)))

    def crease(name: CreaseName, column: float, found_column: float) -> Crease:
        point = on_axis(column)
        return Crease(
            name=name,
            point=point,
            column=column,
            box=correction.boxes.get(name) or roi_box(marked.place, point),
            line_column=creases.darkest_line(reading.projection, column),
            found_column=found_column,
            peak_corrected=name in correction.peaks,
            box_corrected=name in correction.boxes,
        )

    proximal, distal = map(crease, CREASE_NAMES, marked.peaks, reading.peaks)
    return Finger(
        name=marked.place.name,
        axis=marked.place.axis,
        width_px=marked.place.width_px,
        strip=marked.strip,
        projection=reading.projection,
        creases=(proximal, distal),
        placement=frame,
        axis_corrected=correction.axis is not None,
    )
