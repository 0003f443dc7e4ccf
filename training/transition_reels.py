"""Join made-up shots with every kind of transition, and sample the reel as the detector would."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from reelmatch.arrays import Floats, Ints, Pixels
from reelmatch.transitions.network import CUT, GRADUAL
from reelmatch.transitions.thinning import longest_step, worth_measuring
from reelmatch.transitions.thumbnails import HEIGHT, WIDTH
from training.transition_shots import (
    SIZE,
    Random,
    X,
    Y,
    cloud,
    filmed_shot,
    graphic,
    log_uniform,
    new_setting,
    next_setting,
    over,
    per_picture,
    smoothstep,
    title_card,
)

Join = Callable[[Random, Floats, Floats, Floats], Floats]
"""Mixes outgoing and incoming pictures [n, HEIGHT, WIDTH, 3], given progress [n, 1, 1, 1] from 0 to 1."""

UNSURE = -1


@dataclass(frozen=True)
class Reel:
    thumbnails: Pixels
    seconds: Floats
    labels: Ints
    """[n, 2]: whether each step holds a cut, and lies in a gradual transition; or `UNSURE`."""


def dissolve(rng: Random, old: Floats, new: Floats, done: Floats) -> Floats:
    kind = rng.random()
    done = smoothstep(done) if rng.random() < 0.3 else done
    if kind < 0.12:  # as on film, light is mixed
        return np.sqrt(over(old**2, new**2, done))
    if kind < 0.18:  # additive
        return old * np.minimum(2 - 2 * done, 1) + new * np.minimum(2 * done, 1)
    mixed = over(old, new, done)
    if kind < 0.25:  # through a blur
        radii = 0.3 + rng.uniform(1, 5) * np.sin(np.pi * done.ravel())
        return np.stack([cv2.GaussianBlur(each, (0, 0), r) for each, r in zip(mixed, radii, strict=True)])
    return mixed


def fade(rng: Random, old: Floats, new: Floats, done: Floats, middle: float | None = None) -> Floats:
    """Through black or white, which may be held for a while."""
    colour = np.float32(rng.choice([0, 255], p=[0.8, 0.2]))
    middle = middle or rng.uniform(0.25, 0.75)
    hold = rng.choice([0, rng.uniform(0, 0.4)])
    out, back = middle * (1 - hold), (1 - middle) * (1 - hold)
    shown = np.maximum(1 - done / out, 1 - (1 - done) / back).clip(0, 1) ** log_uniform(rng, 0.6, 2)
    return over(colour, np.where(done < middle, old, new), shown).astype(np.float32)


def cut_and_fade_in(rng: Random, old: Floats, new: Floats, done: Floats) -> Floats:
    return fade(rng, old, new, done, middle=0.001)


def fade_out_and_cut(rng: Random, old: Floats, new: Floats, done: Floats) -> Floats:
    return fade(rng, old, new, done, middle=0.999)


def wipe(rng: Random, old: Floats, new: Floats, done: Floats) -> Floats:
    angle = rng.choice([0, np.pi / 2, rng.uniform(0, np.pi)], p=[0.5, 0.25, 0.25])
    along = X * np.cos(angle) + Y * np.sin(angle)
    shapes = (
        *[along] * 6,
        np.abs(along),
        along % rng.uniform(5, 16),
        np.hypot(X, Y),
        np.maximum(np.abs(X) / WIDTH, np.abs(Y) / HEIGHT),
        np.maximum(X / WIDTH, Y / HEIGHT),
        np.arctan2(X, Y),
        cloud(rng, int(rng.integers(12, 40)))[..., 0],
    )
    order = shapes[rng.integers(len(shapes))][..., None] * rng.choice([-1, 1])
    order = np.float32((order - order.min()) / np.ptp(order))
    softness = log_uniform(rng, 0.005, 0.5)
    ahead = done * (1 + softness) - order
    mixed = over(old, new, (ahead / softness).clip(0, 1))
    if rng.random() < 0.2:
        mixed = over(mixed, np.float32(rng.uniform(0, 255, 3)), np.abs(ahead) < rng.uniform(0.02, 0.15))
    return mixed


def slide(rng: Random, old: Floats, new: Floats, done: Floats) -> Floats:
    """One picture slides, or shrinks, off the other; or pushes it away."""
    if rng.random() < 0.5:
        old, new, done = new, old, 1 - done
    heading = np.array([(WIDTH, 0), (-WIDTH, 0), (0, HEIGHT), (0, -HEIGHT)][rng.integers(4)])
    kind = rng.choice(["cover", "push", "shrink"], p=[0.45, 0.15, 0.4])
    mixed = []
    for top, under, share in zip(old, new, done.ravel().tolist(), strict=True):
        scale = max(1 - share, 0.01) if kind == "shrink" else 1
        move = (np.array(SIZE) + heading) * share / 2 if kind == "shrink" else heading * share
        if kind == "push":
            under = cv2.warpAffine(under, np.column_stack([np.eye(2), move - heading]), SIZE)
        placed = np.column_stack([np.eye(2) * scale, move])
        mixed.append(cv2.warpAffine(top, placed, SIZE, under.copy(), borderMode=cv2.BORDER_TRANSPARENT))
    return np.stack(mixed)


def stinger(rng: Random, old: Floats, new: Floats, done: Floats) -> Floats:
    """A sports replay's emblem, which covers the picture while the shot changes."""
    emblem = np.float32(rng.uniform(30, 220, 3)) + np.sign(cloud(rng, 8, channels=3)) * rng.uniform(10, 60)
    emblems = np.stack([np.roll(emblem, int(30 * share), axis=1) for share in done.ravel()]).astype(
        np.float32
    )
    covered = wipe(rng, old, emblems, (done / 0.42).clip(0, 1))
    return wipe(rng, covered, new, ((done - 0.58) / 0.42).clip(0, 1))


JOINS: tuple[tuple[Join | None, float, float, float], ...] = (  # with its chance, least and most seconds
    (None, 0.58, 0, 0),
    (dissolve, 0.2, 0.25, 2.6),
    (dissolve, 0.04, 0.04, 0.25),
    (fade, 0.046, 0.3, 3),
    (cut_and_fade_in, 0.007, 0.4, 2),
    (fade_out_and_cut, 0.007, 0.4, 2),
    (wipe, 0.09, 0.25, 1.8),
    (slide, 0.015, 0.3, 1.2),
    (stinger, 0.015, 0.5, 1.3),
)


def make_reel(rng: Random, pictures: list[Pixels], num_shots: int = 12) -> Reel:
    rate = rng.choice([24, 25, 30, 50, 60, 15], p=[0.3, 0.25, 0.3, 0.05, 0.07, 0.03])
    if rng.random() < 0.08:
        pictures = [graphic(rng) for _ in range(20)]
    joins, starts, ends, num_frames = _plan(rng, rate, num_shots)
    flashes = _flash_frames(rng, rate, num_frames)
    cuts = [start for join, start in zip(joins, starts, strict=True) if join in (None, cut_and_fade_in)][1:]
    cuts += [end for join, end in zip(joins, ends, strict=True) if join is fade_out_and_cut]
    inserts = _inserts(rng, ends, [*starts[1:], num_frames])
    cuts += [edge for insert in inserts for edge in insert]
    events = np.concatenate([cuts, np.flatnonzero(flashes), rng.integers(num_frames, size=8)]).astype(int)
    skimmed, closer = _decoded(rng, rate, num_frames, events[rng.random(len(events)) < 0.7])
    frames = np.union1d(skimmed, closer)
    thumbnails = np.zeros((len(frames), HEIGHT, WIDTH, 3), np.float32)
    setting, energy = new_setting(rng, pictures), log_uniform(rng, 0.1, 1.6)
    earlier = [setting]
    for join, start, end, last in zip(joins, starts, ends, [*ends[1:], num_frames], strict=True):
        setting = (
            earlier[-2] if len(earlier) > 2 and rng.random() < 0.15 else next_setting(rng, setting, pictures)
        )
        if setting is earlier[-1] and join is not None:
            setting = new_setting(rng, pictures)
        earlier.append(setting)
        seconds = (last - start) / rate
        if rng.random() < 0.06:
            shot = title_card(rng, seconds)
        else:
            shot = filmed_shot(rng, setting, seconds, energy * log_uniform(rng, 0.5, 2))
        inside = np.flatnonzero((frames >= start) & (frames < last))
        if not len(inside):
            continue
        drawn = shot((frames[inside] - start) / rate).clip(0, 255)
        mixed = inside[frames[inside] < end]
        if join and len(mixed):
            done = per_picture((frames[mixed] - start + 1) / (end - start + 1))
            drawn[: len(mixed)] = join(rng, thumbnails[mixed], drawn[: len(mixed)], done)
        thumbnails[inside] = drawn
    for start, end in inserts:
        if (inside := (frames >= start) & (frames < end)).any():
            shot = filmed_shot(rng, new_setting(rng, pictures), 1, energy)
            thumbnails[inside] = shot((frames[inside] - start) / rate).clip(0, 255)
    _flash(rng, thumbnails, flashes[frames])
    recorded = _recorded(rng, thumbnails, frames)
    kept = worth_measuring(frames, recorded, rate) | (np.isin(frames, closer) & (rng.random() < 0.5))
    recorded, frames = recorded[kept], frames[kept]
    return Reel(recorded, frames / rate, _labels(recorded, frames, cuts, starts, ends))


def _inserts(rng: Random, starts: Ints, ends: list[int]) -> list[tuple[int, int]]:
    """A few frames of something else, after which the shot goes on as if it had not been broken."""
    long = [(start, end) for start, end in zip(starts, ends, strict=True) if end - start > 24]
    firsts = [int(rng.integers(start + 6, end - 14)) for start, end in long if rng.random() < 0.08]
    return [(first, first + int(rng.choice([2, 3, 3, 4, 5, 8]))) for first in firsts]


def _plan(rng: Random, rate: int, num_shots: int) -> tuple[list[Join | None], Ints, Ints, int]:
    """How each shot begins, the first and the end frame of that transition, and the reel's length."""
    joins, starts, ends, frame = [], [], [], 0
    for shot in range(num_shots):
        join, _, least, most = JOINS[rng.choice(len(JOINS), p=[row[1] for row in JOINS]) if shot else 0]
        if join and frame - ends[-1] < 0.4 * rate:
            frame += round(0.4 * rate)
        joins.append(join)
        starts.append(frame)
        frame += max(round(log_uniform(rng, least, most) * rate), 1) if join else 0
        ends.append(frame)
        brief = join is None and rng.random() < 0.12
        frame += int(rng.integers(2, 10)) if brief else round(log_uniform(rng, 0.5, 4) * rate)
    return joins, np.array(starts), np.array(ends), frame


def _flash_frames(rng: Random, rate: int, num_frames: int) -> Floats:
    """How hard each frame is lit: by single flashes, a press pack's volley, or lightning that dies away."""
    strength = np.zeros(num_frames + rate)
    for _ in range(rng.choice([0, 1, 3, 6])):
        start = rng.integers(num_frames)
        for frame in start + rng.integers(0, 2 * rate, rng.choice([1, 1, 3, 10])):
            length = rng.choice([1, 1, 1, 2, 2, 3, 4, 6])
            if frame < num_frames:
                strength[frame : frame + length] = log_uniform(rng, 0.15, 4) * rng.uniform(
                    0.5, 1
                ) ** np.arange(length)
    return strength[:num_frames]


def _flash(rng: Random, thumbnails: Floats, strengths: Floats) -> None:
    reach, haze, tint = 1.0, 0.0, np.ones(3)
    for index in np.flatnonzero(strengths):
        if not strengths[index - 1]:
            reach = np.exp(cloud(rng, 4) * rng.choice([0, 0.3, 0.8]))
            haze, tint = rng.choice([10, 60, 200]), rng.uniform(0.8, 1.2, 3)
            if rng.random() < 0.25:  # a rolling shutter catches it on some rows only
                reach = reach * (rng.choice([-1, 1]) * Y[..., None] > rng.uniform(-12, 12))
        light = (1.5 * thumbnails[index] + haze) * strengths[index] * reach * tint
        thumbnails[index] = np.minimum(thumbnails[index] + light, 255)


def _decoded(rng: Random, rate: int, num_frames: int, looked_at: Ints) -> tuple[Ints, Ints]:
    """The frames that skimming gives, every fourth to every one by stretches; and those of second looks."""
    usual, frames = longest_step(rate), [0]
    paces = rng.choice([usual, max(usual // 2, 1), 1], num_frames // 12 + 1, p=rng.dirichlet([3, 1.2, 0.5]))
    while frames[-1] < num_frames:
        pace = paces[frames[-1] // 12]
        frames.append(frames[-1] + (pace if rng.random() < 0.8 else rng.integers(1, pace + 1)))
    skimmed = np.array(frames[:-1])
    closer = [skimmed[:1]]
    for frame in looked_at[(looked_at > 0) & (looked_at <= skimmed[-1])]:
        after = np.searchsorted(skimmed, frame)
        closer.append(
            np.arange(skimmed[after - 1], skimmed[after] + 1) if rng.random() < 0.6 else [frame - 1, frame]
        )
    return skimmed, np.concatenate(closer)


def _recorded(rng: Random, pictures: Floats, frames: Ints) -> Pixels:
    """With a station's graphics, noise, and the drift of rough decoding that each key frame clears."""
    if rng.random() < 0.3:
        covered = (rng.uniform(9, 20) < Y) | ((rng.uniform(16, 28) < X) & (Y < -12))
        if rng.random() < 0.15:
            covered |= (np.abs(X - rng.uniform(-6, 6)) > rng.uniform(12, 26)) | (rng.uniform(-19, -12) > Y)
        graphics = (rng.uniform(0, 255, 3) + cloud(rng, 30) * 30) * (rng.random() < 0.75)
        np.copyto(pictures, np.float32(graphics), where=covered[..., None].repeat(3, axis=2))
    if rng.random() < 0.4:
        group, leak = frames // rng.choice([25, 48, 60, 250]), log_uniform(rng, 0.02, 0.25)
        patches = [cloud(rng, 12).clip(0).repeat(3, axis=2) * leak for _ in range(8)]
        error, previous = np.zeros_like(pictures[0]), pictures[0].copy()
        for index in range(1, len(frames)):
            step, previous = pictures[index] - previous, pictures[index].copy()
            error = (0.95 * error + patches[rng.integers(8)] * step.clip(-40, 40)) * (
                group[index] == group[index - 1]
            )
            pictures[index] += error
    grain = rng.standard_normal((61, HEIGHT, WIDTH, 1), np.float32) * float(
        log_uniform(rng, 0.05, 3 if rng.random() < 0.95 else 25)
    )
    grain = grain.repeat(3, axis=3)
    return np.stack([cv2.add(picture, grain[rng.integers(61)], dtype=cv2.CV_8U) for picture in pictures])


def _hard_to_see(before: Pixels, after: Pixels) -> bool:
    """Whether much of a detailed picture stays as it was: small movements must not be learned from these."""
    old, new = before[..., 1].astype(int), after[..., 1].astype(int)
    same = np.abs(before.astype(int) - after).max(axis=2) < 10
    detailed = min(np.median(np.abs(picture - np.median(picture))) for picture in (old, new)) > 2
    return bool(detailed and same.mean() > 0.45)


def _labels(thumbnails: Pixels, frames: Ints, cuts: list[int], starts: Ints, ends: Ints) -> Ints:
    labels = np.zeros((len(frames), 2), np.int8)
    before = np.concatenate([frames[:1], frames[:-1]])
    for start, end in zip(starts[starts < ends], ends[starts < ends], strict=True):
        touched, margin = (frames >= start) & (before < end), 0.15 * (end - start)
        labels[touched, GRADUAL] = UNSURE  # the faint ends of a transition
        rows = np.flatnonzero(touched)
        if len(rows) and not _hard_to_see(thumbnails[rows[0] - 1], thumbnails[rows[-1]]):
            labels[(frames >= start + margin) & (before < end - margin), GRADUAL] = 1
        if end - start <= 4:  # seen in one step, it is as good as a cut, and deserves the same second look
            labels[touched, CUT] = UNSURE
    for cut in cuts:
        labels[(frames >= cut) & (before < cut)] = 1, 0
    return labels
