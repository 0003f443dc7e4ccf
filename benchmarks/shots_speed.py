"""Time `reelmatch shots` beside PySceneDetect's adaptive detector, as whole processes with an empty library.

    python -m benchmarks.shots_speed ../shared/data/films [--copies FOLDER] [--only WORD]

The 1080p films are enlarged from Tears of Steel, with grain. Making them takes a few minutes the first time;
name a folder with --copies to keep them.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from benchmarks.process import REELMATCH, Usage, print_table, run
from reelmatch.files import replacing
from reelmatch.media.frames import decode_frames
from reelmatch.media.probe import open_film

COPIES = {  # suffix, codec, pixel format, options, frames encoded, times they are repeated
    "1080p H.264, veryfast": ("mp4", "libx264", "yuv420p", {"preset": "veryfast"}, 480, 3),
    "1080p H.264, medium": ("mp4", "libx264", "yuv420p", {"preset": "medium"}, 480, 3),
    "1080p H.264, no B-frames": ("mp4", "libx264", "yuv420p", {"preset": "superfast", "bf": "0"}, 480, 2),
    "1080p HEVC": (
        "mp4",
        "libx265",
        "yuv420p",
        {"preset": "ultrafast", "x265-params": "log-level=0"},
        480,
        2,
    ),
    "1080p ProRes 422": ("mov", "prores", "yuv422p10le", {"profile": "2"}, 240, 2),
}
FIRST_FRAME = 900


def enlarged(source: Path, count: int) -> Iterator[av.VideoFrame]:
    grain = np.random.default_rng(0).integers(-2, 3, (7, 1080, 1920), dtype=np.int16)
    for number, frame in enumerate(decode_frames(open_film(source), range(FIRST_FRAME, FIRST_FRAME + count))):
        planes = frame.reformat(1920, 1080, "yuv420p").to_ndarray()
        planes[:1080] = (planes[:1080] + grain[number % len(grain)]).clip(0, 255)
        yield av.VideoFrame.from_ndarray(planes, "yuv420p")


def copy_of(source: Path, name: str, folder: Path) -> Path:
    suffix, codec, pixel_format, options, count, repeats = COPIES[name]
    path = folder / f"{name}.{suffix}"
    if path.exists():
        return path
    with replacing(path) as partial, av.open(partial, "w") as output:
        stream = output.add_stream(codec, rate=24, options=options)
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt, encoder.thread_type = 1920, 1080, pixel_format, "AUTO"
        packets = [packet for frame in enlarged(source, count) for packet in stream.encode(frame)]
        packets += stream.encode(None)
        for repeat in range(repeats):
            for packet in packets:
                again = av.Packet(bytes(packet))
                again.stream, again.time_base, again.is_keyframe = (
                    stream,
                    packet.time_base,
                    packet.is_keyframe,
                )
                again.pts, again.dts = packet.pts + repeat * count, packet.dts + repeat * count
                output.mux(again)
    return path


def best_of(repeats: int, film: Path) -> tuple[Usage, Usage]:
    ours, theirs = [], []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            ours.append(
                run([*REELMATCH, "shots", film, "--library", folder, "-o", Path(folder, "shots.json")])
            )
            listing = ["detect-adaptive", "list-scenes", "--output", folder]
            theirs.append(run([sys.executable, "-m", "scenedetect", "--quiet", "--input", film, *listing]))
    return min(ours), min(theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("films", type=Path)
    parser.add_argument("--copies", type=Path, help="where the 1080p films are kept")
    parser.add_argument("--only", default="", help="only the rows whose name holds this")
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()

    def row(name: str, film: Path) -> list[str]:
        ours, theirs = best_of(options.repeats, film)
        return [
            name,
            f"{open_film(film).clock.num_frames:,}",
            f"{ours.seconds:.2f}",
            f"{theirs.seconds:.2f}",
            f"{theirs.seconds / ours.seconds:.1f}",
            f"{theirs.cpu_seconds / ours.cpu_seconds:.1f}",
            f"{ours.peak_mb:.0f}",
        ]

    with tempfile.TemporaryDirectory() as scratch:
        folder, source = options.copies or Path(scratch), options.films / "tears_of_steel/tears_of_steel.mp4"
        folder.mkdir(exist_ok=True)
        films = {
            f"{path.stem}, {open_film(path).height}p H.264": path
            for path in sorted(options.films.glob("*/*.mp4"))
        }
        films |= {name: copy_of(source, name, folder) for name in COPIES if options.only in name}
        print_table(
            ["Film", "frames", "reelmatch, s", "PySceneDetect, s", "times as fast", "by CPU time", "peak MB"],
            (row(name, path) for name, path in films.items() if options.only in name),
        )


if __name__ == "__main__":
    main()
