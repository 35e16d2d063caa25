"""Three short tunes that differ in pitch, rhythm and timbre, and playing one on the default sound device."""

import time
from collections.abc import Generator
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Tune = Literal["accepted", "refused", "again"]

RATE_HZ = 44_100
LOUDNESS = 0.4  # of the full scale
FADE_S = 0.008  # or each note would click
BUFFER_MS = 40
TAIL_S = 0.25  # a sound server still holds this much when the last sample is handed over
REST_HZ = 0
# Each note's pitch in hertz, and its length in seconds.
NOTES: dict[Tune, tuple[tuple[int, float], ...]] = {
    "accepted": ((880, 0.09), (1320, 0.18)),
    "refused": ((294, 0.25), (220, 0.45)),
    "again": ((587, 0.07), (REST_HZ, 0.07), (587, 0.07), (REST_HZ, 0.07), (587, 0.07)),
}
PURE = (1,)
BUZZING = (1, 3, 5, 7)  # harmonics, which also carry a low note through a laptop's speaker
# Named, since miniaudio would otherwise fall back on a silent device and report nothing.
BACKENDS = ("PULSEAUDIO", "ALSA", "COREAUDIO", "WASAPI")


def samples_of(tune: Tune) -> NDArray[np.int16]:
    harmonics = BUZZING if tune == "refused" else PURE
    wave = np.concatenate([_note(pitch_hz, length_s, harmonics) for pitch_hz, length_s in NOTES[tune]])
    return (LOUDNESS * np.iinfo(np.int16).max * wave).astype(np.int16)


def _note(pitch_hz: int, length_s: float, harmonics: tuple[int, ...]) -> NDArray[np.float64]:
    times_s = np.arange(round(length_s * RATE_HZ)) / RATE_HZ
    fading = np.minimum(1, np.minimum(times_s, length_s - times_s) / FADE_S)
    partials = [np.sin(2 * np.pi * harmonic * pitch_hz * times_s) / harmonic for harmonic in harmonics]
    return fading * np.sum(partials, axis=0)


def play(tune: Tune) -> bool:
    """Blocks until it is over. Whether there was a device to play it on."""
    import miniaudio

    samples = samples_of(tune)
    stream = _stream(samples)
    next(stream)
    try:
        with miniaudio.PlaybackDevice(
            nchannels=1,
            sample_rate=RATE_HZ,
            buffersize_msec=BUFFER_MS,
            backends=[miniaudio.Backend[name] for name in BACKENDS],
            app_name="Crease",
        ) as device:
            device.start(stream)
            time.sleep(len(samples) / RATE_HZ + TAIL_S)
    except miniaudio.MiniaudioError:
        return False
    return True


def _stream(samples: NDArray[np.int16]) -> Generator[bytes, int, None]:
    """It is sent how many samples the device wants. Too few count as silence."""
    count = yield b""
    while True:
        wanted, samples = samples[:count], samples[count:]
        count = yield wanted.tobytes()
