import shutil
import subprocess
import wave
from fractions import Fraction

import av
import numpy as np
import pytest

from reelmatch.errors import ScriptError
from reelmatch.library import dialogue
from reelmatch.library.dialogue import dialogue_of
from reelmatch.library.films import add_film
from reelmatch.library.store import Library
from reelmatch.script.read import read_script, script_of
from reelmatch.script.subtitles import SRT_SIGNATURE, VTT_SIGNATURE
from reelmatch.time import Span
from tests.footage import write_film

PICTURE = np.zeros((32, 32, 3), np.uint8)
SAID, SEEN = "Where did you put the keys?", "She searches under the sofa."


def srt(text):
    return f"1\n00:00:00,200 --> 00:00:00,800\n[music]\n\n2\n00:00:01,000 --> 00:00:02,500\n{text}\n\n"


def vtt(text, header=""):
    return f"WEBVTT\n{header}\n\n00:01.000 --> 00:02.500\n{text}\n"


def heard(entry, **options):
    return [(line.text, line.cue) for line in dialogue_of(entry, **options)]


EXPECTED = [(SAID, Span(1, Fraction(5, 2)))]


@pytest.fixture
def entry(tmp_path):
    return add_film(Library(), write_film(tmp_path / "reel [1].mp4", [PICTURE] * 8, rate=2))


@pytest.mark.parametrize(
    "name", ["reel [1].srt", "Reel [1].en.SRT", "reel [1].pt-BR.sdh.srt", "captions.srt"]
)
def test_sidecars(entry, tmp_path, name):
    (tmp_path / name).write_text(srt(SAID))
    assert heard(entry) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("reel [1].ad.srt", srt(SAID)),
        ("reel [1].en.forced.srt", srt(SAID)),
        ("reel [1].descriptions.vtt", vtt(SAID)),
        ("reel [1]_fr.srt", srt(SAID)),
        ("captions.srt", srt(SAID)),
        ("reel [1].srt", srt(SAID).replace("\n", SRT_SIGNATURE, 1)),
        ("reel [1].vtt", vtt(SAID, f"\n{VTT_SIGNATURE}")),
        ("reel [1].vtt", vtt(SAID, "Kind: descriptions")),
        ("reel [1].srt", srt(SEEN)),
        ("reel [1].srt", "damaged"),
    ],
)
def test_files_that_are_not_this_films_dialogue(entry, tmp_path, name, content):
    (tmp_path / "reel [1]_fr.mov").touch()
    (tmp_path / name).write_text(content)
    assert heard(entry, script=script_of([SEEN])) == []


def test_the_script_is_not_its_own_dialogue(entry, tmp_path):
    (tmp_path / "reel [1].srt").write_text(srt("Rain."))
    assert heard(entry, script=read_script(tmp_path / "reel [1].srt")) == []


def test_the_scripts_language_is_chosen(entry, tmp_path):
    (tmp_path / "reel [1].de.srt").write_text(srt("Wo sind die Schlüssel?"))
    (tmp_path / "reel [1].en.srt").write_text(srt(SAID))
    assert heard(entry, script=script_of([SEEN])) == EXPECTED


def test_a_named_file_wins_and_must_have_times(entry, tmp_path):
    (tmp_path / "reel [1].srt").write_text(srt("Something else."))
    (tmp_path / "other.vtt").write_text(vtt(SAID))
    (tmp_path / "plain.txt").write_text(SAID)
    assert heard(entry, subtitles=tmp_path / "other.vtt") == EXPECTED
    with pytest.raises(ScriptError, match="no timed cues"):
        heard(entry, subtitles=tmp_path / "plain.txt")


def with_tracks(folder, tracks, *, start):
    """A Matroska film whose first frame is at `start` seconds, with a SubRip track for each (title, text)."""
    plain = write_film(folder / "plain.mkv", [PICTURE] * 8, rate=2)
    with av.open(folder / "film.mkv", "w") as film:
        packets = []
        for number, (title, text) in enumerate([("", None), *tracks]):
            path = plain if text is None else folder / f"track{number}.srt"
            if text:
                path.write_text(srt(text))
            with av.open(path) as source:
                stream = film.add_stream_from_template(source.streams[0])
                stream.metadata["title"] = title
                for packet in filter(lambda packet: packet.size, source.demux()):
                    packet.pts += 1000 * start
                    packet.dts = None if packet.dts is None else packet.dts + 1000 * start
                    packet.stream = stream
                    packets.append(packet)
        film.mux(packets)
    return add_film(Library(), folder / "film.mkv")


@pytest.mark.parametrize("start", [0, 10])
def test_an_embedded_track_is_in_film_time(tmp_path, start):
    tracks = [("Audio description", SEEN), ("English", "<i>Where did you</i>\nput the keys?")]
    assert heard(with_tracks(tmp_path, tracks, start=start)) == EXPECTED


def test_a_silent_film_is_not_transcribed(entry):
    assert heard(entry, transcribe=True) == []


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng to make speech")
def test_whisper_hears_speech_across_windows_and_none_in_music(tmp_path, monkeypatch):
    speech = pytest.importorskip("reelmatch.features.speech")
    monkeypatch.setattr(dialogue, "SPEECH_MODEL", "openai/whisper-tiny")
    rate = 22050
    time = np.arange(70 * rate) / rate
    notes = 220 * 2 ** (np.random.default_rng(0).integers(0, 12, 140)[(2 * time).astype(int)] / 12)
    sound = 0.2 * np.sin(2 * np.pi * notes * time) * (time > 36)
    spoken = {5: "Good morning, how are you today?", 28: "Please open the window and close the door."}
    spans = []
    for start, text in spoken.items():
        subprocess.run(["espeak-ng", "-v", "en-us", "-s", "140", "-w", tmp_path / "a.wav", text], check=True)
        with wave.open(str(tmp_path / "a.wav")) as file:
            samples = np.trim_zeros(np.frombuffer(file.readframes(10**7), np.int16)) / 32768
        sound[start * rate : start * rate + len(samples)] = samples
        spans.append((start, start + len(samples) / rate))
    path = write_film(tmp_path / "a.mp4", [PICTURE] * 70, rate=1, sound=sound, sound_rate=rate)
    entry = add_film(Library(), path)

    assert heard(entry) == []
    said = heard(entry, transcribe=True)
    for (start, end), word in zip(spans, ["morning", "window"], strict=True):
        near = [(text, cue) for text, cue in said if start - 1 < cue.start < end]
        assert " ".join(text for text, _ in near).count(word) == 1
        assert (float(near[0][1].start), float(near[-1][1].end)) == pytest.approx((start, end), abs=0.6)
    assert all(any(start - 1 < cue.start < end for start, end in spans) for _, cue in said)

    monkeypatch.delattr(speech, "transcribe")
    assert heard(entry, transcribe=True) == said
