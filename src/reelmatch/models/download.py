"""Fetch a model's published files from the Hugging Face hub, once."""

import logging
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from reelmatch.errors import ModelError

REPOSITORY = "google/siglip2-base-patch16-224"


def published(filename: str, *, repository: str = REPOSITORY) -> Path:
    """A file of the model, from the hub's cache where it is there already."""
    cached = try_to_load_from_cache(repository, filename)
    if isinstance(cached, str):
        return Path(cached)
    logging.getLogger("reelmatch").info("Downloading %s of %s, once.", filename, repository)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return Path(hf_hub_download(repository, filename))
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise ModelError(
            f"Cannot download the model {repository} ({cause}). Connect to the internet for one run, "
            "or copy the Hugging Face cache (HF_HOME) from a machine that has it."
        ) from error
