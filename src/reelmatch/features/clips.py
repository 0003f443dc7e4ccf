"""A film as the encoder saw it: one picture for each clip."""

from dataclasses import dataclass

from reelmatch.arrays import Arrays, Floats, Ints


@dataclass(frozen=True, eq=False)
class Clips:
    """Parallel arrays, in film order. Clips tile the film, and none crosses a transition."""

    edges: Ints
    """[num_clips + 1], in frames."""
    shots: Ints
    """[num_clips]: each clip's shot."""
    frames: Ints
    """[num_clips]: the frame that was encoded. Clips of one shot that look alike may share one."""
    embeddings: Floats
    """[num_clips, 768], unit vectors."""
    figures: Arrays
    """What `features.silhouettes.read_figures` made of each picture, by name: [num_clips, ...]."""
