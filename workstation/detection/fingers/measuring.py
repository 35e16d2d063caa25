"""Takes placed fingers through the shared stages: strip, Radon peaks, ROI boxes and matching frame."""

from collections.abc import Sequence

from workstation.detection.corrections import Corrections, FingerCorrection
from workstation.detection.fingers import creases
from workstation.detection.fingers.placement import place_fingers
from workstation.detection.fingers.rois import roi_box
from workstation.detection.fingers.stripe_removal import clean_strip
from workstation.detection.fingers.strips import CENTRE_ROW, cut_strip
from workstation.detection.geometry import as_point
from workstation.detection.names import CREASE_NAMES, CreaseName
from workstation.detection.picture import Picture
from workstation.detection.records import Crease, Finger, FingerPlace, Strip, Waves


def measure_fingers(
    picture: Picture,
    places: Sequence[FingerPlace],
    corrections: Corrections,
    length_spread: float,
    waves: Waves,
) -> tuple[Finger, ...]:
    if not places:
        return ()
    strips = [clean_strip(cut_strip(picture, place.axis), place.width_px, waves) for place in places]
    searches = [
        _search(place, strip, corrections.of(place.name)) for place, strip in zip(places, strips, strict=True)
    ]
    peaks = creases.find_peaks(searches, length_spread)
    frames = place_fingers(places, strips, peaks, corrections)
    fingers = []
    for place, strip, search, pair, frame in zip(places, strips, searches, peaks, frames, strict=True):
        correction = corrections.of(place.name)
        proximal, distal = (
            _crease(name, peak.line, place, strip, correction)
            for name, peak in zip(CREASE_NAMES, pair, strict=True)
        )
        fingers.append(
            Finger(
                name=place.name,
                axis=place.axis,
                width_px=place.width_px,
                strip=strip,
                projection=search.projection,
                creases=(proximal, distal),
                placement=frame,
                axis_corrected=correction.axis is not None,
            )
        )
    return tuple(fingers)


def _search(place: FingerPlace, strip: Strip, correction: FingerCorrection) -> creases.Search:
    fixed = {name: float(strip.frame.from_original(point)[0]) for name, point in correction.peaks.items()}
    return creases.Search(place.name, creases.project(strip, place.width_px), fixed)


def _crease(
    name: CreaseName, column: float, place: FingerPlace, strip: Strip, correction: FingerCorrection
) -> Crease:
    point = as_point(strip.frame.to_original((column, CENTRE_ROW)))
    box = correction.boxes.get(name) or roi_box(place, point)
    return Crease(name, point, column, box, name in correction.peaks, name in correction.boxes)
