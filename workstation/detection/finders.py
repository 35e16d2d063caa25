"""Chooses and runs a finder."""

from dataclasses import replace

from workstation.detection import landmarks, model_files, outline
from workstation.detection.corrections import Corrections
from workstation.detection.picture import Picture
from workstation.detection.records import Hand, Parameters
from workstation.detection.segmentation import Scene


def find_hand(picture: Picture, parameters: Parameters, corrections: Corrections) -> Hand:
    scene = Scene(picture)
    folder = parameters.model_folder
    if parameters.finder == "outline" or folder is None or not (folder / model_files.PALM_FILE).exists():
        return outline.to_hand(scene, outline.best_attempt(scene, corrections.palm))
    hand = outline.to_hand(scene, outline.best_attempt(scene, corrections.palm, quick=True))
    if parameters.finder == "auto" and hand.confidence > 0.6 and len(hand.places) == 4:
        return hand
    return landmarks.find(folder, picture, replace(hand.segmentation, decided=False), corrections.palm)
