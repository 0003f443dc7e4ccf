"""The keys of a config file whose task is "match-cuts"."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from reelmatch.research.config import ConfigPath, Run, Settings

Model = Literal["lr", "xgboost", "mlp_small", "mlp", "mlp_large", "metric"]
Aggregator = Literal["mean", "concat", "abs_diff"]


class MetricSettings(Settings):
    """Experiment 2. The defaults are the supplement's for frame match cuts."""

    hidden: PositiveInt = Field(default=128, le=8192)
    outputs: PositiveInt = Field(default=1024, le=8192)
    epochs: PositiveInt = 300
    batch_size: int = Field(default=256, ge=4)
    """In shots: two for each pair."""
    temperature: PositiveFloat = 7.362e-3
    learning_rate: PositiveFloat = 3.147e-3
    weight_decay: NonNegativeFloat = 1e-4


MOTION_METRIC = MetricSettings(
    hidden=256, epochs=100, temperature=1.3412e-2, learning_rate=4.056e-4, weight_decay=4.54e-4
)
SEARCH_RANGES = {"temperature": (1e-3, 1.0), "learning_rate": (1e-4, 1e-1), "weight_decay": (1e-4, 1e-1)}


class MatchCutRun(Run):
    data: ConfigPath | None = None  # type: ignore[assignment]
    """A CSV file of labels, or the folder of Netflix's data. Without it, the labels in the library."""
    seeds: tuple[NonNegativeInt, ...] = Field((0, 1, 2, 3, 4), min_length=1)
    kinds: tuple[str, ...] = ()
    """By default, every kind that has enough labels."""
    embeddings: ConfigPath | None = None
    """A folder of `ENCODER-FILM.json` files, to use in place of footage."""
    encoders: tuple[str, ...] = ()
    """By default `image`, `video` and `silhouette` for footage, and all that the folder has for files."""
    models: tuple[Model, ...] = ("lr", "xgboost", "metric")
    aggregators: tuple[Aggregator, ...] = Field(("mean", "concat", "abs_diff"), min_length=1)
    random_negatives: bool = False
    """Add Netflix's 5,000 random pairs, as negatives. The authors' released code leaves them out."""
    metric: MetricSettings = MetricSettings()
    search: NonNegativeInt = 0
    """How many random draws from `SEARCH_RANGES` to try beside `metric`."""

    def metric_for(self, kind: str) -> MetricSettings:
        """The supplement's settings for `kind`, under those that the config gives."""
        published = MOTION_METRIC if kind == "motion" else MetricSettings()
        return published.model_copy(update=self.metric.model_dump(exclude_unset=True))
