"""Make up a shot from still pictures: a moving camera, moving things, and all that is mistaken for a cut.

Everything is drawn at the size of the detector's thumbnails. Times are seconds from the shot's start.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from reelmatch.arrays import Floats, Pixels
from reelmatch.transitions.thumbnails import HEIGHT, WIDTH

Random = np.random.Generator
Shot = Callable[[Floats], Floats]
"""From times [n] to RGB pictures [n, HEIGHT, WIDTH, 3], float32 from 0 to 255."""
Effect = Callable[[Floats, Floats], Floats]
"""From pictures and their times to changed pictures."""

SIZE = (WIDTH, HEIGHT)
Y, X = (np.mgrid[:HEIGHT, :WIDTH].astype(np.float32) - [[[HEIGHT / 2]], [[WIDTH / 2]]]).astype(np.float32)


def log_uniform(rng: Random, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def smoothstep(values: Floats) -> Floats:
    values = np.clip(values, 0, 1)
    return values * values * (3 - 2 * values)


def per_picture(values: Floats) -> Floats:
    return np.asarray(values, np.float32).reshape(len(values), 1, 1, -1)


def cloud(rng: Random, cells: int, size: tuple[int, int] = SIZE, channels: int = 1) -> Floats:
    """Smooth noise [height, width, channels] with about `cells` bumps across."""
    coarse = rng.normal(size=(max(cells * size[1] // size[0], 2), cells, channels)).astype(np.float32)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC).reshape(size[1], size[0], channels)


def wander(rng: Random, speed: float, seconds: float) -> Callable[[Floats], Floats]:
    """A smooth random path along one axis at about `speed` units a second, with rests and sudden starts."""
    knots = np.arange(-2, seconds + 2, 1 / 30)
    turns = np.linspace(knots[0], knots[-1], int((seconds + 4) * log_uniform(rng, 0.3, 5)) + 2)
    pace = rng.normal(size=len(turns)) * (rng.random(len(turns)) < rng.choice([0.3, 1])) + rng.normal() / 2
    path = np.cumsum(np.interp(knots, turns, pace)) * speed / 30
    path -= np.interp(rng.uniform(0, seconds), knots, path)
    return lambda times: np.interp(times, knots, path)


def graphic(rng: Random) -> Pixels:
    """A still as slides and test cards are: one colour, a wash or a grid of colours, perhaps with shapes."""
    cells = rng.choice([1, 1, 2, 4, 8, 30], 2) if rng.random() < 0.65 else (1, 1)
    colours = rng.integers(0, 256, (*cells, 3), dtype=np.uint8)
    picture = cv2.resize(
        colours, (160, 120), interpolation=int(rng.choice([cv2.INTER_NEAREST, cv2.INTER_CUBIC]))
    )
    for _ in range(rng.choice([0, 0, 2, 20])):
        corner, colour = rng.integers(0, 140, 2), rng.uniform(0, 255, 3).tolist()
        cv2.rectangle(picture, corner.tolist(), (corner + rng.integers(5, 40, 2)).tolist(), colour, -1)
    return picture


@dataclass(frozen=True)
class Setting:
    """What the shots of one scene share."""

    picture: Pixels
    props: list[Pixels]
    colours: Floats
    """[3, 4]: the grade, as a matrix on RGB and 1."""
    gamma: float
    framing: int
    """Shots with the same framing and picture have the same background: between them is a jump cut."""


def new_setting(rng: Random, pictures: list[Pixels]) -> Setting:
    picture, *props = (pictures[index] for index in rng.integers(len(pictures), size=4))
    saturation = rng.choice([0, rng.uniform(0.2, 0.7), rng.uniform(0.7, 1.4)], p=[0.06, 0.2, 0.74])
    mix = saturation * np.eye(3) + (1 - saturation) / 3
    if rng.random() < 0.3:
        mix = mix[rng.permutation(3)]
    gain = rng.uniform(0.75, 1.15) if rng.random() < 0.75 else log_uniform(rng, 0.18, 0.75)
    tint = np.exp(rng.normal(size=(3, 1)) * rng.choice([0, 0.08, 0.3]) * (saturation > 0))
    lift = max(1 - gain, 0) * rng.uniform(0, 200) * (rng.random() < 0.3) + rng.uniform(-8, 8)
    colours = np.hstack([mix * gain * tint, np.full((3, 1), lift)])
    return Setting(picture, [picture, *props], colours, log_uniform(rng, 0.75, 1.8), int(rng.integers(2**31)))


def next_setting(rng: Random, last: Setting, pictures: list[Pixels]) -> Setting:
    """A new scene, another view of the last one, or now and then the very same view."""
    fresh, kind = new_setting(rng, pictures), rng.random()
    if kind < 0.3:
        return fresh
    if kind < 0.65:
        return replace(last, picture=fresh.picture, framing=fresh.framing)
    return replace(last, framing=fresh.framing) if kind < 0.96 else last


def _texture(rng: Random, picture: Pixels, setting: Setting, width: float) -> Floats:
    """The picture, graded, and scaled to `width` thumbnail pixels."""
    size = (int(width), max(int(width * picture.shape[0] / picture.shape[1]), 8))
    while picture.shape[1] > 1.5 * width:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5)
    scaled = cv2.resize(picture, size)
    scaled = cv2.flip(scaled, 1) if rng.random() < 0.5 else scaled
    curve = (255 * np.linspace(0, 1, 256) ** setting.gamma).astype(np.float32)
    return cv2.transform(cv2.LUT(scaled, curve), setting.colours)


def _layer(texture: Floats, x: Floats, y: Floats, border: int) -> Floats:
    """`texture` looked up at [n, HEIGHT, WIDTH] places, measured from its centre."""
    x, y = x.reshape(-1, WIDTH) + texture.shape[1] / 2, y.reshape(-1, WIDTH) + texture.shape[0] / 2
    seen = cv2.remap(texture, x, y, cv2.INTER_LINEAR, borderMode=border)
    return seen.reshape(-1, HEIGHT, WIDTH, texture.shape[2])


def _places(x: Floats, y: Floats, scale: Floats, angle: Floats) -> tuple[Floats, Floats]:
    x, y, cos, sin = (per_picture(v)[..., 0] for v in (x, y, scale * np.cos(angle), scale * np.sin(angle)))
    return cos * X - sin * Y + x, sin * X + cos * Y + y


def _background(rng: Random, setting: Setting, seconds: float, energy: float) -> tuple[Shot, Callable]:
    """What the camera sees, and how far it has panned at each time."""
    framing = np.random.default_rng(setting.framing)
    texture = _texture(framing, setting.picture, setting, WIDTH * log_uniform(framing, 1.1, 4))
    centre = framing.uniform(-0.5, 0.5, 2) * np.maximum(np.subtract(texture.shape[1::-1], SIZE), 0)
    if framing.random() < 0.25:
        texture = cv2.GaussianBlur(texture, (0, 0), framing.uniform(0.7, 3))
    moving = energy * (rng.random() < 0.58)
    drift_x, drift_y = wander(rng, 22 * moving, seconds), wander(rng, 10 * moving, seconds)
    zoom = wander(rng, rng.choice([0, 0.06, 0.3, 0.8]) * moving, seconds)
    roll = wander(rng, rng.choice([0, 0, 0.03, 0.3]) * moving, seconds)
    swing, swing_at, swing_length = np.zeros((2, 1)), rng.uniform(-0.3, seconds), log_uniform(rng, 0.3, 3)
    upward = rng.random() < 0.35
    if rng.random() < 0.22:  # a pan or a tilt from one thing to another: at its quickest, a whip pan
        swing[int(upward)] = rng.choice([-1, 1]) * log_uniform(rng, 0.4, 3) * SIZE[int(upward)]
    if swing.any() or moving > 1:  # a long move comes upon new things, or upon the sky
        other = cv2.resize(_texture(rng, setting.props[rng.integers(3)], setting, 99), texture.shape[1::-1])
        if rng.random() < 0.25:
            other = over(other, other[0].mean(axis=0), np.float32(0.85))
        axis = 0 if upward else 1
        seam = np.linspace(-1, 1, texture.shape[axis]) + rng.normal() * 0.1
        edge = np.expand_dims(np.abs(seam), 1 - axis)[..., None] + 0.1 * cloud(rng, 8, texture.shape[1::-1])
        texture = cv2.blendLinear(other, texture, *(np.float32(w) for w in (edge > 0.85, edge <= 0.85)))
        texture = np.concatenate([np.flip(other, axis), texture, np.flip(other, axis)], axis=axis)
    shake = rng.normal(size=(2, 4)) * rng.choice([0, 0, 0.15, 0.8]) * (moving > 0)
    shake_hertz = rng.uniform(0.5, 7, 4)
    depth = 1 + cloud(rng, 4)[..., 0] * float(rng.choice([0, 0.2, 0.5]))
    ripple = cloud(rng, int(rng.choice([4, 10, 24])), channels=4) * float(rng.choice([0, 0, 0.3, 1.5]))
    ripple_pace = 6.3 * log_uniform(rng, 0.2, 3)

    def pan(times: Floats) -> Floats:
        jitter = shake @ np.sin(6.3 * np.outer(shake_hertz, times))
        return (
            jitter + [drift_x(times), drift_y(times)] + swing * smoothstep((times - swing_at) / swing_length)
        )

    def draw(times: Floats) -> Floats:
        x, y = _places(*np.zeros((2, len(times))), np.exp(zoom(times).clip(-1.5, 0.7)), roll(times))
        across, down = (per_picture(axis)[..., 0] for axis in pan(times))
        sin, cos = (per_picture(wave(ripple_pace * times))[..., 0] for wave in (np.sin, np.cos))
        dolly = 1 + (depth - 1) * np.tanh(per_picture(zoom(times))[..., 0])  # near things grow faster
        x, y = x * dolly, y * dolly
        x += across + (depth - 1) * 30 * np.tanh(across / 30) + ripple[..., 0] * sin + ripple[..., 1] * cos
        y += down + (depth - 1) * 15 * np.tanh(down / 15) + ripple[..., 2] * sin + ripple[..., 3] * cos
        return _layer(texture, x + np.float32(centre[0]), y + np.float32(centre[1]), cv2.BORDER_REFLECT)

    return draw, pan


def _thing(rng: Random, setting: Setting, seconds: float, energy: float, pan: Callable) -> Effect:
    """A person or an object that moves, bends and turns. Some pass, enter or leave close to the lens."""
    act = rng.choice(["stays", "passes", "enters", "leaves"], p=[0.64, 0.12, 0.12, 0.12])
    radius = log_uniform(rng, 3, 28) if act == "stays" else rng.uniform(12, 48)
    prop = setting.props[rng.integers(len(setting.props))]
    skin = _texture(rng, prop, setting, min(radius * rng.uniform(3, 12), 220))
    if rng.random() < 0.4:  # clothes and walls are plain
        skin = over(skin, skin[len(skin) // 2].mean(axis=0), np.float32(rng.uniform(0.4, 0.9)))
    side = int(3 * radius)
    axis = np.linspace(-1.5, 1.5, side, dtype=np.float32)
    roundness = rng.choice([2, 2, 6])
    reach = (np.abs(axis * rng.uniform(1, 2)) ** roundness + np.abs(axis[:, None]) ** roundness) ** (
        1 / roundness
    )
    reach += rng.uniform(0.03, 0.3) * cloud(rng, 6, (side, side))[..., 0]
    outline = np.clip((1 - reach) * radius / rng.uniform(1, 4), 0, 1).astype(np.float32)[..., None]
    pace = energy * log_uniform(rng, 0.3, 2)
    home = rng.uniform(-0.4, 0.4, 2) * SIZE
    speeds = (14, 5, rng.choice([0.03, 0.4]), 0.35, radius * rng.choice([0, 0.3, 1]), 5)
    paths = [wander(rng, speed * pace, seconds) for speed in speeds]
    heading = rng.choice([0, np.pi, rng.uniform(0, 6.3)])
    way = (radius + 45) * np.array([[np.cos(heading)], [np.sin(heading)]])
    start, length = rng.uniform(-0.3, seconds), log_uniform(rng, 0.3, 2)
    nearness = rng.choice([0, 0, 1, rng.uniform(1, 2.5)])  # at 0 the camera follows it
    limbs = cloud(rng, int(rng.integers(4, 12)), channels=4) * np.float32(radius * rng.uniform(0, 0.25))

    def apply(pictures: Floats, times: Floats) -> Floats:
        across, down, zoom, angle, turn, stride = (path(times) for path in paths)
        done = smoothstep((times - start) / length)
        away = {"stays": 0 * done, "passes": 2 * done - 1, "enters": done - 1, "leaves": done}[act]
        place = home[:, None] + [40 * np.tanh(across / 40), 20 * np.tanh(down / 20)] + way * away
        x, y = _places(*(nearness * pan(times) - place), np.exp(zoom.clip(-1.2, 1)), np.tanh(angle))
        sin, cos = per_picture(np.sin(stride))[..., 0], per_picture(np.cos(0.7 * stride))[..., 0]
        x += limbs[..., 0] * sin + limbs[..., 1] * cos
        y += limbs[..., 2] * sin + limbs[..., 3] * cos
        opacity = _layer(outline, x, y, cv2.BORDER_CONSTANT).reshape(-1, WIDTH)
        colours = _layer(skin, x + per_picture(turn)[..., 0], y, cv2.BORDER_REFLECT).reshape(-1, WIDTH, 3)
        return cv2.blendLinear(colours, pictures.reshape(colours.shape), opacity, 1 - opacity).reshape(
            pictures.shape
        )

    return apply


def _fits_and_starts(rng: Random, seconds: float) -> Callable[[Floats], Floats]:
    """The action's own time, which idles and then rushes: often at a cut, since editors cut on action."""
    moments = rng.choice([0, seconds, *rng.uniform(0, seconds, 4)], rng.integers(1, 3))
    lengths, calm = rng.uniform(0.3, 2, len(moments)), rng.uniform(0.02, 0.4)
    leaps = lengths * rng.uniform(0.5, 1.5, len(moments))
    return lambda times: calm * times + smoothstep((times[:, None] - moments) / lengths + 0.5) @ leaps


def over(pictures: Floats, colours: Floats, opacity: Floats) -> Floats:
    if np.shape(opacity)[-2:] == (WIDTH, 1):  # NumPy is slow to spread one value over three channels
        opacity = cv2.merge([np.float32(opacity).reshape(-1, WIDTH)] * 3).reshape(*opacity.shape[:-1], 3)
    return pictures + (colours - pictures) * opacity


def lettering(rng: Random, lines: int, height: int = HEIGHT) -> Floats:
    """The opacity [height, WIDTH, 1] of some centred lines of text."""
    page = np.zeros((height * 4, WIDTH * 4), np.uint8)
    scale = log_uniform(rng, 0.3, 1.2 if lines < 3 else 0.5)
    for line in range(lines):
        words = "".join(rng.choice(list("ABCDEHMNORSTaeinorst  "), int(rng.uniform(3, 12) / scale) + 1))
        origin = (
            WIDTH * 2 - int(len(words) * scale * 8),
            int(height * 2 + (line + 0.8 - lines / 2) * scale * 36),
        )
        cv2.putText(page, words, origin, cv2.FONT_HERSHEY_SIMPLEX, scale, 255, int(1 + 2 * scale))
    return cv2.resize(page, (WIDTH, height), interpolation=cv2.INTER_AREA)[..., None] / np.float32(255)


def title_card(rng: Random, seconds: float) -> Shot:
    """A plain ground, mostly with text: still, growing, or rolling like credits."""
    rolls = rng.random() < 0.3
    text = lettering(rng, 40, 6 * HEIGHT) if rolls else lettering(rng, int(rng.integers(1, 4)))
    ground = np.float32(rng.uniform(0, 255, 3) * rng.choice([0, 0, 0.15, 1]))
    card = over(
        ground,
        np.float32(255 * (ground.mean() < 128)),
        text * np.float32(rng.uniform(0.5, 1) * (rng.random() < 0.8)),
    )
    pace, growth = rolls * rng.uniform(3, 20), rng.choice([0, 0.05])

    def draw(times: Floats) -> Floats:
        places = _places(0 * times, pace * (times - seconds / 2), np.exp(-growth * times), 0 * times)
        return _layer(card, *places, cv2.BORDER_REPLICATE)

    return draw


def filmed_shot(rng: Random, setting: Setting, seconds: float, energy: float) -> Shot:
    """`energy` is about 0.1 for an interview and 2 for a chase."""
    acted: Callable[[Floats], Floats] = np.asarray
    if rng.random() < 0.45:
        acted, energy = _fits_and_starts(rng, seconds), rng.uniform(0.5, 2)
    action = float(acted(np.array([seconds]))[0])
    background, pan = _background(rng, setting, action, energy)
    things = [_thing(rng, setting, action, energy, pan) for _ in range(rng.choice([0, 1, 1, 2, 2, 3, 4]))]
    shutter = rng.uniform(0.002, 0.03)
    poses_a_second = rng.choice([1000, 24, 12, 8], p=[0.8, 0.12, 0.06, 0.02])
    effects = [effect(rng, seconds) for effect, chance in EFFECTS if rng.random() < chance]

    def draw(times: Floats) -> Floats:
        times = np.floor(times * poses_a_second) / poses_a_second
        moments = acted(times)
        pictures = background(moments)
        smears = np.abs(pan(acted(times + shutter)) - pan(moments)).T.round().astype(int) + 1
        for index in np.flatnonzero(smears.max(axis=1) > 1):
            pictures[index] = cv2.blur(pictures[index], smears[index].tolist())
        for thing in things:
            pictures = thing(pictures, moments)
        for effect in effects:
            pictures = effect(pictures, times)
        return pictures

    return draw


def _changing_light(rng: Random, seconds: float) -> Effect:
    """A lamp, a cloud or the camera's own exposure."""
    start, length = rng.uniform(0, seconds), log_uniform(rng, 0.04, 2)
    change = rng.normal() * 0.45 + cloud(rng, 3) * rng.uniform(0, 0.4) + np.float32(rng.normal(size=3) * 0.12)
    return lambda pictures, times: (
        pictures * np.exp(change * per_picture(smoothstep((times - start) / length)))
    )


def _flicker(rng: Random, seconds: float) -> Effect:
    """Fire, stage lights or an old print."""
    change = (1 + cloud(rng, 3, channels=rng.choice([1, 3]))) * np.float32(rng.uniform(0.03, 0.3))
    hertz = rng.uniform(0.5, 11, 3)
    return lambda pictures, times: (
        pictures * np.exp(change * per_picture(np.sin(6.3 * np.outer(times, hertz)).mean(axis=1)))
    )


def _focus_pull(rng: Random, seconds: float) -> Effect:
    start, length, sharpens = rng.uniform(0, seconds), rng.uniform(0.3, 2), rng.random() < 0.5
    near = np.clip(cloud(rng, 3) * 3 + rng.choice([0, 9]), 0, 1).astype(np.float32)
    radius = rng.uniform(0.8, 3)

    def apply(pictures: Floats, times: Floats) -> Floats:
        soft = np.stack([cv2.GaussianBlur(picture, (0, 0), radius) for picture in pictures])
        done = per_picture(smoothstep((times - start) / length))
        done = 1 - done if sharpens else done
        return over(pictures, soft, near * done + (1 - near) * (1 - done))

    return apply


def _smoke(rng: Random, seconds: float) -> Effect:
    """Smoke, spray, flame or a lens flare, which comes and goes."""
    density = (cloud(rng, int(rng.integers(6, 24)), (3 * WIDTH, 3 * HEIGHT)) * 0.4 + 0.3).clip(0, 1)
    colour = np.float32(rng.uniform(120, 255) * rng.uniform(0.6, 1.1, 3))
    start, rise, fall = rng.uniform(0, seconds), log_uniform(rng, 0.05, 1), log_uniform(rng, 0.3, 3)
    wind = rng.normal(size=2) * 25

    def apply(pictures: Floats, times: Floats) -> Floats:
        age = times - start
        places = _places(wind[0] * age, wind[1] * age, np.exp(-0.3 * age.clip(-1, 3)), 0.2 * age)
        strength = per_picture(smoothstep(age / rise) * np.exp(-age.clip(0) / fall))
        return over(pictures, colour, _layer(density, *places, cv2.BORDER_REFLECT) * strength)

    return apply


def _caption(rng: Random, seconds: float) -> Effect:
    """A name strap, a title or an inset picture that pops, fades or slides in, and out again."""
    if rng.random() < 0.35:
        opacity, colours = lettering(rng, int(rng.integers(1, 3))), np.float32(rng.uniform(180, 255, 3))
    else:
        strap = (rng.uniform(6, 12) < Y) & (Y < 16) & (np.abs(X) < rng.uniform(18, 33))
        inset = (np.abs(X - rng.choice([-17, 17])) < 11) & (np.abs(Y + 4) < rng.uniform(5, 10))
        opacity = np.float32(strap if rng.random() < 0.7 else inset)[..., None]
        colours = np.float32(rng.uniform(0, 255, 3)) + cloud(rng, 30) * 30
    start, stay, length = rng.uniform(-1, seconds), rng.uniform(1, 4), rng.choice([0.001, 0.3, 0.8])
    slides = rng.random() < 0.4

    def apply(pictures: Floats, times: Floats) -> Floats:
        shown = per_picture(np.minimum(times - start, start + stay - times) / length).clip(0, 1)
        return over(pictures, colours, opacity * (X[..., None] / WIDTH + 0.5 < shown if slides else shown))

    return apply


EFFECTS = ((_changing_light, 0.15), (_flicker, 0.08), (_focus_pull, 0.05), (_smoke, 0.1), (_caption, 0.15))
