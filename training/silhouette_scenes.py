"""Make many film-like training pictures from a few hundred sources: reframe, paste, grade and blur."""

import string

import cv2
import numpy as np

from training.silhouette_sources import Source, Thing

SIDE, MASK_SIDE = 224, 56
CHARACTERS = ("person", "creature")


class Scenes:
    def __init__(self, sources: list[Source], seed: int = 0) -> None:
        self.rng = np.random.default_rng(seed)
        self.photos = [source for source in sources if not source.drawn]
        self.drawings = [source for source in sources if source.drawn]
        self.peopled = [source for source in self.photos if _area(source, ("person",)) > 0.01]
        self.empty = [source for source in self.photos if _area(source, ("person", "doubt")) == 0]
        self.people = _cut_outs(self.photos, ("person",))
        self.characters = _cut_outs(self.drawings, CHARACTERS)
        self.objects = _cut_outs(self.photos, ("creature", "object"))

    def next(self) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """A [224, 224, 3] picture and its targets."""
        draw = self.rng.random()
        if draw < 0.36:
            scene = self._reframed(self._pick(self.peopled))
            self._paste(scene, self.people, self.rng.choice([0, 0, 0, 1]))
        elif draw < 0.54:
            scene = self._reframed(self._pick(self.photos))
            self._paste(scene, self.people, self.rng.choice([1, 1, 2, 3]))
            self._paste(scene, self.objects, self.rng.choice([0, 0, 1]))
        elif draw < 0.70:
            scene = self._reframed(self._pick(self.empty))
        elif draw < 0.82:
            scene = self._reframed(self._pick(self.drawings))
        elif draw < 0.90:
            scene = self._reframed(self._pick(self.empty)) if self.rng.random() < 0.7 else self._graphic()
            self._paste(scene, self.characters, self.rng.choice([1, 1, 2]))
        else:
            scene = self._graphic()
            self._paste(scene, self._pick([self.objects, self.people]), self.rng.choice([0, 0, 1]))
        return self._graded(scene.picture), targets_of(scene)

    def next_wide(self) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """As `next`, for what it has too little of: small people, crowds, and people behind things."""
        source = self._pick(self.peopled if self.rng.random() < 0.6 else self.photos)
        things = [Thing("person" if t.role == "doubt" else t.role, t.mask) for t in source.things]
        size = np.array(source.picture.shape[1::-1])
        scale = SIDE / size * self.rng.uniform(0.85, 1.25, 2)
        scene = self._warped(
            source, things, size * self.rng.uniform(0.42, 0.58, 2), scale, np.full(2, SIDE / 2)
        )
        self._paste(scene, self.people, self.rng.choice([0, 0, 1, 2, 4]), sizes=(-1.5, -0.1))
        self._paste(scene, self.objects, self.rng.choice([0, 0, 1, 2]), sizes=(-1.6, -0.6))
        return self._graded(scene.picture) if self.rng.random() < 0.5 else scene.picture, targets_of(scene)

    def _pick(self, choices: list):
        return choices[self.rng.integers(len(choices))]

    def _reframed(self, source: Source) -> Source:
        """A crop of any film's shape, often a medium shot or a close-up of someone, squashed to a square."""
        height, width = source.picture.shape[:2]
        size = np.array([width, height]) * self.rng.uniform(0.65, 1.0, 2)
        centre = self.rng.uniform(size / 2, np.array([width, height]) - size / 2)
        large = [
            t for t in source.things if t.role in CHARACTERS and t.mask.sum() > 900 and not t.mask[:3].any()
        ]
        if large and self.rng.random() < 0.55:
            left, top, wide, tall = cv2.boundingRect(self._pick(large).mask.view(np.uint8))
            crop_height = max(tall * self.rng.uniform(0.35, 1.5), 56)
            size = np.minimum([crop_height * self.rng.uniform(0.8, 2.3), crop_height], [width, height])
            centre = [left + wide / 2, top] + size * self.rng.uniform([-0.3, 0.25], [0.3, 0.52])
            centre = np.clip(centre, size / 2, np.array([width, height]) - size / 2)
        return self._warped(source, source.things, centre, SIDE / size, np.full(2, SIDE / 2))

    def _warped(self, source: Source, things: list[Thing], origin, scale, to) -> Source:
        turn = cv2.getRotationMatrix2D((0, 0), self.rng.normal(0, 4), 1)[:, :2]
        linear = np.diag(scale * [self.rng.choice([-1, 1]), 1]) @ turn
        matrix = np.column_stack([linear, to - linear @ origin])

        def warp(image: np.ndarray) -> np.ndarray:
            return cv2.warpAffine(image, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)

        moved = [Thing(thing.role, warp(thing.mask.view(np.uint8)) > 0) for thing in things]
        return Source(warp(source.picture), moved, source.drawn)

    def _paste(
        self,
        scene: Source,
        cut_outs: list[tuple[Source, Thing]],
        count: int,
        sizes: tuple[float, float] = (-1.1, 0.7),
    ) -> None:
        """`sizes` bounds the natural log of a cut-out's length over the picture's."""
        for _ in range(count):
            source, thing = self._pick(cut_outs)
            left, top, wide, tall = cv2.boundingRect(thing.mask.view(np.uint8))
            scale = min(SIDE * np.exp(self.rng.uniform(*sizes)) / max(tall, wide), 3.5)
            head = [self.rng.uniform(0.15, 0.85) * SIDE, self.rng.uniform(0, max(SIDE - scale * tall, 40))]
            squash = np.array([self.rng.uniform(0.5, 1.1), 1])
            margin = np.pad(thing.mask[1:-1, 1:-1], 1)  # Or a mask at the border would be smeared outwards.
            layer = self._warped(
                source, [Thing(thing.role, margin)], np.array([left + wide / 2, top]), scale * squash, head
            )
            mask = layer.things[0].mask
            alpha = cv2.GaussianBlur(mask.astype(np.float32), (0, 0), 0.7)[..., None]
            if self.rng.random() < 0.3:
                scene.picture = cv2.GaussianBlur(scene.picture, (0, 0), self.rng.uniform(1, 3))
            scene.picture = (alpha * layer.picture + (1 - alpha) * scene.picture).astype(np.uint8)
            for behind in scene.things:
                behind.mask = behind.mask & ~mask
            scene.things.append(Thing("person" if source.drawn else thing.role, mask))

    def _graphic(self) -> Source:
        """A wash of colour with lettering or a plain shape on it: nobody is there."""
        cells = self._pick([1, 2, 3, 8, 30])
        wash = self.rng.integers(0, 256, (cells, cells, 3)) * self.rng.random()
        scene = Source(cv2.resize(wash.astype(np.uint8), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC), [])
        colour = self.rng.integers(0, 256, 3).tolist()
        if self.rng.random() < 0.25:
            for row in self.rng.integers(30, 200, 3).tolist():
                words = "".join(self.rng.choice(list(string.ascii_uppercase + "   "), 12))
                cv2.putText(scene.picture, words, (20, row), 0, self.rng.uniform(0.4, 0.9), colour, 2)
            return scene
        if self.rng.random() < 0.4:
            scene = self._reframed(self._pick(self.empty))
        angles = np.linspace(0, 2 * np.pi, self._pick([3, 4, 5, 40, 40]), endpoint=False) + self.rng.random()
        ring = np.column_stack([np.cos(angles), np.sin(angles)]) * self.rng.uniform(25, 80, 2)
        corners = (ring + self.rng.uniform(50, 174, 2)).astype(np.int32)
        mask = cv2.fillPoly(np.zeros((SIDE, SIDE), np.uint8), [corners], 1) > 0
        texture = cv2.resize(self._pick(self.empty).picture[:60, :60], (SIDE, SIDE))
        scene.picture[mask] = texture[mask] if self.rng.random() < 0.5 else colour
        things = [Thing(thing.role, thing.mask & ~mask) for thing in scene.things]
        return Source(scene.picture, [*things, Thing("object", mask)])

    def _graded(self, picture: np.ndarray) -> np.ndarray:
        if self.rng.random() < 0.35:
            return picture
        light = picture.astype(np.float32) / 255
        grey = light.mean(-1, keepdims=True)
        light = np.clip(grey + (light - grey) * self._pick([0, 0.5, 0.8, 1, 1, 1.3]), 0, 1)
        gain = self.rng.uniform(0.45, 1.15) * self.rng.uniform(0.85, 1.15, 3)
        light = light ** self.rng.uniform(0.75, 1.6) * gain
        if self.rng.random() < 0.2:
            light = cv2.GaussianBlur(light, (0, 0), self.rng.uniform(0.5, 1.5))
        return (np.clip(light, 0, 1) * 255).astype(np.uint8)


def targets_of(scene: Source) -> dict[str, np.ndarray]:
    """At 56 x 56: `masks` and `weights` [3] for figures, creatures and the subject; `offsets` [2] from each
    point of a figure to its centre, in picture sides, and `shares`, which weigh large and small alike."""

    def cover(things: list[Thing]) -> np.ndarray:
        union = np.any([np.zeros(scene.picture.shape[:2], bool), *(thing.mask for thing in things)], axis=0)
        return cv2.resize(union.astype(np.float32), (MASK_SIDE, MASK_SIDE), interpolation=cv2.INTER_AREA)

    def of(*roles: str) -> list[Thing]:
        return [thing for thing in scene.things if thing.role in roles and thing.mask.any()]

    figures = of(*CHARACTERS) if scene.drawn else of("person")
    sizes = [(t, t.mask.mean() * (1 + (t.role != "object"))) for t in of(*CHARACTERS, "object")]
    least = max(0.4 * max((size for _, size in sizes), default=0), 0.015)
    masks = np.stack(
        [cover(figures), cover(of(*CHARACTERS)), cover([t for t, size in sizes if size > least])]
    )
    weights = np.stack([1 - cover(of("doubt")) * (1 - masks[1])] * 3)
    if scene.drawn:
        # The teacher misses many drawn characters, so only the surroundings of those it found are sure.
        near = cv2.dilate(masks[1], np.ones((7, 7)))
        weights *= np.maximum(near, 0.1) * (1 - cover(of("object")) * (1 - near))
    offsets, shares = np.zeros((2, MASK_SIDE, MASK_SIDE)), np.zeros((MASK_SIDE, MASK_SIDE))
    places = (np.indices((MASK_SIDE, MASK_SIDE))[::-1] + 0.5) / MASK_SIDE
    for figure in figures:
        inside = cover([figure]) > 0.5
        if inside.any():
            offsets[:, inside] = places[:, inside].mean(1, keepdims=True) - places[:, inside]
            shares[inside] = inside.sum() ** -0.5
    targets = {"masks": masks, "weights": weights, "offsets": offsets, "shares": shares}
    return {name: target.astype(np.float32) for name, target in targets.items()}


def _area(source: Source, roles: tuple[str, ...]) -> float:
    return sum(thing.mask.mean() for thing in source.things if thing.role in roles)


def _cut_outs(sources: list[Source], roles: tuple[str, ...]) -> list[tuple[Source, Thing]]:
    return [
        (source, thing)
        for source in sources
        for thing in source.things
        if thing.role in roles and 0.012 < thing.mask.mean() < 0.6 and thing.mask[:3].mean() < 0.05
    ]
