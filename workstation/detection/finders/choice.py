"""Chooses and runs a finder."""

from pathlib import Path

from workstation.detection import anatomy
from workstation.detection.corrections import Corrections
from workstation.detection.finders import landmarks, luo_lin, model_files, outline, xu
from workstation.detection.finders.landmarks import PalmDetector
from workstation.detection.geometry import Point
from workstation.detection.masks import finger_naming
from workstation.detection.masks.segmentation import CHANNELS
from workstation.detection.names import HAND_FINGERS
from workstation.detection.records import Hand, Parameters, Segmentation

# Chosen: confidences, from 0 to 1.
_LEAST_OUTLINED_PX = 55  # fitted: a finger's length in pixels of the mask
SURE_OUTLINE = 0.6  # the model would not improve it
_SURE_MODEL = 0.5


def find_hand(
    detector: PalmDetector,
    parameters: Parameters,
    corrections: Corrections,
    shown: Segmentation | None = None,
) -> Hand:
    """`shown` is an earlier threshold stage of the same picture and palm; it only saves time."""
    scene = detector.scene
    palm = corrections.palm
    if corrections.threshold is None:
        return _automatic(detector, parameters, palm)
    name, level = corrections.threshold
    if name in luo_lin.CHANNELS and (parameters.finder == "threshold" or name not in CHANNELS):
        return luo_lin.find_at_level(scene, parameters.threshold, name, level, palm)
    if name in CHANNELS:
        values = scene.channel(name)
    else:  # learnt from the picture on the way to the automatic result
        shown = shown if shown and shown.channel == name else outline.find(scene, palm).segmentation
        name = shown.channel
        values = shown.values
    return outline.find_at_level(scene, name, values, level, palm)


def model_at_hand(parameters: Parameters) -> Path | None:
    folder = parameters.model_folder
    return folder if folder and model_files.is_complete(folder) else None


def _automatic(detector: PalmDetector, parameters: Parameters, palm: Point | None) -> Hand:
    scene = detector.scene
    if parameters.finder == "threshold":
        return luo_lin.find(scene, parameters.threshold, palm)
    if parameters.finder == "meanshift":
        return xu.find(scene, parameters.meanshift, palm)
    if parameters.finder == "landmarks":
        wanted = parameters.model_folder or model_files.default_folder()
        return landmarks.find(wanted, detector, outline.find(scene, palm, quick=True), palm)
    folder = model_at_hand(parameters)
    if parameters.finder == "outline" or folder is None:
        return outline.find(scene, palm)
    return _outline_or_landmarks(detector, folder, palm)


def _outline_or_landmarks(detector: PalmDetector, folder: Path, palm: Point | None) -> Hand:
    """The cheapest that is sure: a quick outline, the model, then the full outline search."""
    scene = detector.scene
    plain = outline.find(scene, palm, quick=True)
    is_single = len(plain.places) == 1
    is_open = len(plain.places) == len(HAND_FINGERS) and plain.length_spread <= finger_naming.OPEN_HAND_SPREAD
    # In a mask of a small hand, the valleys fill up and the fingers seem short.
    is_large = is_open and anatomy.hand_length_px(plain.places) > _LEAST_OUTLINED_PX * scene.frame.step_px
    if plain.confidence >= SURE_OUTLINE and (is_large or is_single):
        return plain
    modelled = landmarks.find(folder, detector, plain, palm)
    if modelled.confidence >= _SURE_MODEL:
        return modelled
    thorough = outline.find(scene, palm)
    hinted = landmarks.find_in(landmarks.hinted_crops(thorough), folder, scene.picture, thorough)
    modelled = max(modelled, hinted, key=lambda hand: hand.confidence)
    return modelled if modelled.confidence >= min(thorough.confidence, _SURE_MODEL) else thorough
