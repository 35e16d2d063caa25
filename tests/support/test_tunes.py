import threading

import numpy as np
import pytest

from workstation.support import tunes


@pytest.mark.parametrize("tune", tunes.NOTES)
def test_a_tune_has_the_pitch_of_its_longest_note_and_does_not_click(tune):
    samples = tunes.samples_of(tune).astype(float)
    pitch_hz, _ = max(tunes.NOTES[tune], key=lambda note: note[1])
    loudest_hz = np.abs(np.fft.rfft(samples)).argmax() * tunes.RATE_HZ / len(samples)
    assert loudest_hz == pytest.approx(pitch_hz, abs=5)
    assert np.abs(samples[[0, -1]]).max() < 100
    assert np.abs(np.diff(samples)).max() < 3000


def test_a_device_is_handed_the_whole_tune(monkeypatch):
    handed = []
    ended = threading.Event()

    def overheard(samples):
        stream = real_stream(samples)
        count = yield next(stream)
        while True:
            handed.append(stream.send(count))
            if not handed[-1]:
                ended.set()
            count = yield handed[-1]

    real_stream = tunes._stream
    monkeypatch.setattr(tunes, "_stream", overheard)
    monkeypatch.setattr(tunes, "BACKENDS", ("NULL",))
    monkeypatch.setattr(tunes.time, "sleep", lambda _: ended.wait(30))
    assert tunes.play("accepted")
    assert b"".join(handed) == tunes.samples_of("accepted").tobytes()
