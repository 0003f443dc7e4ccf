"""Dense optical flow, as a plug-in: DIS, Farnebäck, or RAFT from the user's ONNX file."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reelmatch.arrays import Floats, Pixels
from reelmatch.errors import ModelError
from reelmatch.files import PathLike

RAFT_SIZE = (320, 184)
"""For a graph that takes any size. RAFT needs multiples of 8."""


@dataclass(frozen=True)
class Flow:
    name: str
    """Results are kept in the library under this name, so change it whenever `between` changes."""
    between: Callable[[Pixels, Pixels], Floats]
    """From two RGB pictures to [height, width, 2]: the pixels that each point moves, right and down."""
    size: tuple[int, int] = (128, 72)
    """The width and height of the pictures that it is given."""


def _dis(first: Pixels, second: Pixels) -> Floats:
    import cv2

    search = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    search.setFinestScale(0)
    return search.calc(grey(first), grey(second), None)


def _farneback(first: Pixels, second: Pixels) -> Floats:
    import cv2

    return cv2.calcOpticalFlowFarneback(grey(first), grey(second), None, 0.5, 3, 15, 3, 5, 1.2, 0)


def grey(picture: Pixels) -> Pixels:
    import cv2

    return cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)


FLOWS = {flow.name: flow for flow in (Flow("dis", _dis), Flow("farneback", _farneback))}


def flow_of(choice: Flow | PathLike) -> Flow:
    """A plug-in from its name, or from the path of a RAFT model."""
    if isinstance(choice, Flow):
        return choice
    return FLOWS.get(str(choice)) or raft(Path(choice).expanduser())


def raft(file: Path) -> Flow:
    """RAFT as its authors' code exports it: two RGB [1, 3, H, W] from 0 to 255 in, [1, 2, H, W] out last."""
    if not file.is_file():
        raise ModelError(
            f"There is no flow named {file}: give {', '.join(FLOWS)} or a RAFT model's ONNX file."
        )
    from reelmatch.models.runtime import open_session

    try:
        session = open_session(file)
        first_input, second_input = session.get_inputs()
        height, width = first_input.shape[2:]
        size = (width, height) if isinstance(width, int) and isinstance(height, int) else RAFT_SIZE

        def between(first: Pixels, second: Pixels) -> Floats:
            planes = np.stack([first, second]).transpose(0, 3, 1, 2).astype(np.float32)
            outputs = session.run(None, {first_input.name: planes[:1], second_input.name: planes[1:]})
            return np.stack(outputs[-1].reshape(2, size[1], size[0]), axis=-1)

        between(*np.zeros((2, size[1], size[0], 3), np.uint8))
    except Exception as error:  # ONNX Runtime's errors share no base class.
        raise ModelError(
            f"{file} is not a RAFT model in ONNX: it must take two [1, 3, H, W] pictures and give "
            "[1, 2, H, W] flow."
        ) from error
    return Flow(f"raft{hashlib.sha256(file.read_bytes()).hexdigest()[:16]}", between, size)
