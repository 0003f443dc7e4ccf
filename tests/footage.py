"""Small generated films for any test: `from tests.footage import write_shots`."""

from fractions import Fraction

import av
import cv2
import numpy as np

SIZE = (160, 90)


def scene(seed, num_frames, size=SIZE, *, speed=0.5):
    """One shot, uint8 [num_frames, height, width, 3]: a pan over shapes that only this seed gives."""
    rng = np.random.default_rng(seed)
    width, height = size
    step = speed * width / SIZE[0]
    wide = width + int(step * num_frames) + 1
    wash = rng.integers(20, 236, (3, 2 + 3 * wide // width, 3), dtype=np.uint8)
    canvas = cv2.resize(wash, (wide, height), interpolation=cv2.INTER_CUBIC)
    for _ in range(14 * wide // width):
        centre = int(rng.integers(wide)), int(rng.integers(height))
        axes = (rng.uniform(0.04, 0.25, 2) * height).astype(int).tolist()
        cv2.ellipse(canvas, centre, axes, rng.uniform(0, 180), 0, 360, rng.uniform(0, 255, 3).tolist(), -1)
    moves = (np.float32([[1, 0, -step * frame], [0, 1, 0]]) for frame in range(num_frames))
    return np.stack([cv2.warpAffine(canvas, move, size) for move in moves])


def reel(lengths, size=SIZE, *, seed=0):
    """Shots of these lengths in frames, joined by cuts."""
    return np.concatenate([scene(100 * seed + shot, length, size) for shot, length in enumerate(lengths)])


def numbered(num_frames, size=SIZE):
    """Frames that show their own number as twelve stripes, which `number_of` reads."""
    bits = np.arange(num_frames)[:, None] >> (np.arange(size[0]) * 12 // size[0]) & 1
    stripes = (40 + 175 * bits).astype(np.uint8)
    return np.broadcast_to(stripes[:, None, :, None], (num_frames, size[1], size[0], 3))


def number_of(picture):
    columns = ((np.arange(12) + 0.5) * picture.shape[1] / 12).astype(int)
    return int((picture[picture.shape[0] // 2, columns, 1] > 128) @ (1 << np.arange(12)))


def tone(seconds, *, hertz=440, rate=48000):
    return (0.5 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype(np.float32)


def write_film(
    path,
    pictures,
    *,
    rate=24,
    times=None,
    codec="libx264",
    pixel_format="yuv420p",
    options=None,
    container_options=None,
    timecode=None,
    sound=None,
    sound_rate=48000,
    sound_start=0,
    sound_codec="aac",
    prepare=None,
    convert=None,
):
    """Encode RGB pictures in the container that the suffix names, and return `path`.

    `times` gives each frame's start in seconds, for a variable rate or a late start. `sound` is mono floats.
    `prepare(container, stream)` may change anything before the first frame, and `convert(picture)` makes
    the `VideoFrame` of a picture that is not plain RGB.
    """
    rate = Fraction(rate)
    time_base = 1 / rate if times is None else Fraction(1, 90000)
    if options is None:
        options = {"preset": "veryfast", "crf": "20"} if codec == "libx264" else {}
    with av.open(f"file:{path}", "w", options=container_options or {}) as container:
        stream = container.add_stream(codec, rate=rate, options=options)
        encoder = stream.codec_context
        encoder.height, encoder.width = pictures[0].shape[:2]
        encoder.pix_fmt, encoder.time_base, encoder.thread_count = pixel_format, time_base, 1
        if timecode:
            container.metadata["timecode"] = timecode
        track = None if sound is None else container.add_stream(sound_codec, rate=sound_rate, layout="mono")
        if prepare:
            prepare(container, stream)
        packets = []
        for number, picture in enumerate(pictures):
            picture = np.ascontiguousarray(picture)
            frame = convert(picture) if convert else av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts = number if times is None else round(times[number] / time_base)
            frame.time_base = time_base
            packets += stream.encode(frame)
        packets += stream.encode(None)
        if track:
            block = av.AudioFrame.from_ndarray(np.float32(sound)[None], "fltp", "mono")
            block.sample_rate, block.time_base = sound_rate, Fraction(1, sound_rate)
            block.pts = round(sound_start * sound_rate)
            packets += track.encode(block) + track.encode(None)
            packets.sort(key=lambda packet: packet.dts * float(packet.time_base))
        container.mux(packets)
    return path


def write_shots(path, lengths=(30, 24, 36), *, size=SIZE, seed=0, **settings):
    """A film with shots of these lengths in frames. Takes `write_film`'s settings."""
    return write_film(path, reel(lengths, size, seed=seed), **settings)
