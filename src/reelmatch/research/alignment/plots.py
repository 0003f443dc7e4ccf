"""Plots like the paper's Figure 4: one example's distances, and each method's alignment over the truth."""

import math
from pathlib import Path
from typing import Any

from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from reelmatch.files import replacing
from reelmatch.research.alignment.examples import Example
from reelmatch.research.alignment.trials import Answer

COLOURS = {"neither": "#14141c", "true": "#22b14c", "found": "#e03131", "both": "#ffe11a"}
COLUMNS = 4


def plot_alignments(shown: dict[str, tuple[Example, Answer]], path: Path, *, title: str) -> None:
    """One panel for each method, by name."""
    marks = {"cmap": ListedColormap(list(COLOURS.values())), "vmin": 0, "vmax": 3}
    distances = [answer.distances for _, answer in shown.values() if answer.distances is not None]
    example, _ = next(iter(shown.values()))
    panels: list[tuple[str, Any, dict[str, Any]]]
    panels = [("Distances", each, {"cmap": "gray"}) for each in distances[:1]]
    panels += [(name, e.truth + 2 * answer.grid, marks) for name, (e, answer) in shown.items()]
    panels.append(("Truth", example.truth.astype(int), marks))

    rows = math.ceil(len(panels) / COLUMNS)
    figure = Figure(figsize=(3 * COLUMNS, 1.9 * rows + 0.7), layout="constrained")
    for number, (name, image, style) in enumerate(panels, 1):
        axes = figure.add_subplot(rows, COLUMNS, number, xlabel="clips", ylabel="lines", xticks=[], yticks=[])
        axes.imshow(image, aspect="auto", interpolation="nearest", **style)
        axes.set_title(name, fontsize=10, parse_math=False)
    figure.suptitle(f"{title}: example {example.name}", parse_math=False)
    keys = [Patch(color=colour, label=name) for name, colour in list(COLOURS.items())[1:]]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)
    with replacing(path) as partial:
        figure.savefig(partial, dpi=80)
