"""The keys of a config file whose task is "alignment". Sizes and rates default to the paper's."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from reelmatch.aligners.neumatch.design import Encoders, Inputs, Part
from reelmatch.research.config import ConfigPath, Run, Settings

Size = Annotated[int, Field(gt=0, le=8192)]
Share = Annotated[float, Field(gt=0, lt=0.5)]
Changes = dict[str, Any]

SYNTHETIC = ("three-sequences", "flashbacks")


class Source(Settings):
    path: Path = Path()
    """The file or folder, from `data`."""
    text: str = "text"
    """For stories: the key of each page's text."""


class DataSettings(Source):
    format: Literal["plain", "films", "stories", "lsmdc", "yms", "three-sequences", "flashbacks"] = "plain"
    held_out: dict[str, Source] = Field(default={})
    """Further test sets of the same format, by name."""
    features: Literal["siglip", "vgg16", "none"] = "siglip"
    frames_per_second: PositiveFloat = 2.0

    crops: int = Field(default=5, ge=1, le=5)
    """For stories: the most clips that one picture becomes."""
    level: Literal["sentences", "phrases"] = "sentences"
    """For YMS."""
    length: PositiveInt = 20
    """For LSMDC: the pairs in one sequence."""
    size: int = Field(default=1000, ge=10, le=1_000_000)
    """For the synthetic tasks: how many examples."""
    sequences: int | None = Field(default=None, ge=2)
    """Use only the first so many sequences."""

    validation: Share = 0.1
    test: Share = 0.1
    folds: int | None = Field(default=None, ge=3)
    """Cross-validate: seed `s` tests on fold `s` modulo `folds`."""
    variant: Literal["as-is", "HM-0", "HM-1", "HM-2"] = "as-is"
    one_to_many: bool = True
    """For an HM variant: whether each clip is divided into one to five."""
    draws: int = Field(default=1, ge=1, le=100)
    """For an HM variant: how many times the training set is drawn."""
    in_order: bool = False
    """Train as if the clips that go back to an earlier line were unmatched."""


class EncoderSettings(Settings):
    kind: Encoders = "none"
    glove: ConfigPath | None = None
    word_size: Size = 300
    """Without GloVe."""
    sentence_size: Size = 500
    joint_size: Size = 300
    margin: PositiveFloat = 0.05
    learning_rate: PositiveFloat = 1e-4
    weight_decay: NonNegativeFloat = 1e-5
    batch_size: int = Field(default=32, ge=4)
    epochs: NonNegativeInt = 50
    """Of pre-training."""


class ModelSettings(Settings):
    actions: tuple[str, ...] = ("one-to-many",)
    inputs: Inputs = "embeddings"
    without: tuple[Part, ...] = ()
    positional: bool = True
    stack_size: Size = 300
    matched_size: Size = 20
    action_size: Size = 8
    hidden_size: Size = 128


class TrainingSettings(Settings):
    epochs: PositiveInt = 50
    learning_rate: PositiveFloat = 1e-3
    end_to_end_epochs: NonNegativeInt = 10
    end_to_end_learning_rate: PositiveFloat = 1e-5
    weight_decay: NonNegativeFloat = 0.0
    batch_size: PositiveInt = 32
    gradient_clip: PositiveFloat = 2.0
    patience: PositiveInt = 5
    """Stop a phase after so many epochs with no better validation loss."""
    oracle: Literal["fixed", "random"] = "fixed"
    """Which sequence of actions is taught, where several are correct. The paper's is random."""
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"


class TableSettings(Settings):
    """Each cell is the config, with the table's changes, then its column's, then its row's."""

    title: str
    changes: Changes = Field(default={})
    columns: dict[str, Changes] = Field(default={"": {}}, min_length=1)
    rows: dict[str, Changes] = Field(min_length=1)


class AlignmentRun(Run):
    data: ConfigPath | None = None  # type: ignore[assignment]
    cache: ConfigPath | None = None
    """The file that keeps features. By default it is in `out`."""
    method: Literal["neumatch", "md", "dtw", "ctw", "drop-dtw", "length"] = "neumatch"
    checkpoint: ConfigPath | None = None
    """Evaluate this model, and train none."""
    beam: int = Field(default=1, ge=1, le=1000)
    weigh: Literal["clips", "seconds"] = "clips"
    """What the metrics count."""
    dataset: DataSettings = DataSettings()
    encoders: EncoderSettings = EncoderSettings()
    model: ModelSettings = ModelSettings()
    training: TrainingSettings = TrainingSettings()
    tables: tuple[TableSettings, ...] = ()

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.data is None and self.dataset.format not in SYNTHETIC:
            raise ValueError("it names no data: set the key `data`, or give --data.")
        if self.dataset.features == "vgg16" and self.encoders.kind == "none" and not self.checkpoint:
            raise ValueError('VGG-16 shares no space with text: set encoders.kind to "paper" or "dense".')
        if self.dataset.variant == "HM-0" and not self.dataset.one_to_many:
            raise ValueError("HM-0 is one-to-many by definition.")
        if self.encoders.glove and self.encoders.kind != "paper":
            raise ValueError('GloVe is read by encoders.kind = "paper" alone.')
        if self.model.inputs != "embeddings" and any("history" in name for name in self.model.actions):
            raise ValueError('the pointer needs model.inputs = "embeddings", to tell the slots apart.')
        return self
