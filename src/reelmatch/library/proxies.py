"""A file that a browser plays true to the frame: the film itself where it can, else a proxy, made once."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from reelmatch.arrays import Pixels
from reelmatch.files import replacing
from reelmatch.library.films import Entry
from reelmatch.media.container import opened, picture_stream, sound_stream
from reelmatch.media.encode import write_video
from reelmatch.media.film import Film
from reelmatch.media.frames import read_frames
from reelmatch.media.sound import stream_sound
from reelmatch.progress import Advance, task

PROXY = "proxy-1.mp4"
LONGER_SIDE = 960
SOUND_RATE = 48_000


class Playable(NamedTuple):
    path: Path
    offset: Fraction
    """The player's time, in seconds, at the film's first frame."""


def proxy_path(entry: Entry) -> Path:
    return entry.library.folder(entry.id) / PROXY


def playable(entry: Entry) -> Playable | None:
    """What to give a browser. None until `make_proxy` has been called on a film that needs one."""
    if (proxy := proxy_path(entry)).exists():
        return Playable(proxy, Fraction(0))
    film = entry.film
    return Playable(film.path, film.first_tick * film.clock.time_base) if plays_everywhere(film) else None


def plays_everywhere(film: Film) -> bool:
    """Whether every browser decodes the file, and shows each frame at its timestamp."""
    if not (film.codec == "h264" and film.seekable and film.stamped):
        return False
    with opened(film.path) as container:
        picture, sound = picture_stream(container, film.path), sound_stream(container)
        return (
            "mp4" in container.format.name
            # Browsers disagree on whether a late start counts, and on which of several tracks to play.
            and not container.start_time
            and len(container.streams.video) == 1
            and len(container.streams.audio) <= 1
            and picture.codec_context.pix_fmt in ("yuv420p", "yuvj420p")
            and (sound is None or sound.codec_context.codec.canonical_name in ("aac", "mp3"))
        )


def make_proxy(entry: Entry) -> Path:
    """An H.264 copy with every frame of the film at its own time. Whoever asks meanwhile waits for it."""
    film, path = entry.film, proxy_path(entry)
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path.with_suffix(".lock"))
    with task(f"Making a proxy of {film.path.name}", film.clock.num_frames) as advance:
        while not path.exists():
            try:
                with lock.acquire(timeout=0.2):
                    if not path.exists():
                        _encode(film, path, advance)
            except Timeout:
                advance(0)  # Lets the wait be cancelled.
    return path


def _encode(film: Film, path: Path, advance: Advance) -> None:
    scale = min(LONGER_SIDE / max(film.width, film.height), 1)
    width, height = (max(round(side * scale / 2) * 2, 2) for side in (film.width, film.height))

    def pictures() -> Iterator[Pixels]:
        for picture in read_frames(film, range(film.clock.num_frames), size=(width, height)):
            yield picture
            advance(1)

    sound = stream_sound(film, rate=SOUND_RATE, channels=2) if film.sound_channels else None
    with replacing(path) as partial:
        write_video(partial, pictures(), rate=film.rate, clock=film.clock, sound=sound, sound_rate=SOUND_RATE)
