"""The compiled towers against `transformers`."""

import numpy as np
import pytest
from PIL import Image
from skimage import data

from reelmatch.arrays import unit
from reelmatch.models.download import REPOSITORY
from reelmatch.models.pictures import picture_encoder
from reelmatch.models.texts import encode_texts

TEXTS = [
    "A Photographer in a black coat.",
    "Une moto rouge dans un garage.",
    "古い硬貨",
    "3.5  spaces\tand tabs",
]


@pytest.fixture(scope="module")
def reference():
    import torch
    from transformers import AutoModel

    with torch.no_grad():
        yield AutoModel.from_pretrained(REPOSITORY).eval()


@pytest.fixture(scope="module")
def pictures():
    photographs = [data.camera(), data.stereo_motorcycle()[0], data.coins()]
    return np.stack([Image.fromarray(each).convert("RGB").resize((224, 224)) for each in photographs])


def test_pictures_and_their_taps_agree_with_transformers(reference, pictures):
    import torch

    pixels = torch.from_numpy(pictures).permute(0, 3, 1, 2) / 127.5 - 1
    expected = reference.vision_model(pixel_values=pixels, output_hidden_states=True)
    ours = picture_encoder().encode(pictures)

    assert (ours.embeddings * unit(expected.pooler_output.numpy())).sum(axis=1).min() > 0.98
    taps = np.stack([expected.hidden_states[layer + 1].numpy() for layer in (3, 7, 11)], axis=1)
    assert (unit(ours.taps) * unit(taps)).sum(axis=-1).mean(axis=(0, 2)).min() > 0.9


def test_texts_agree_with_transformers(reference):
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(REPOSITORY)
    ids = tokenizer(
        [text.lower() for text in TEXTS], padding="max_length", max_length=64, return_tensors="pt"
    )
    expected = unit(reference.text_model(input_ids=ids.input_ids).pooler_output.numpy())
    assert (encode_texts(TEXTS) * expected).sum(axis=1).min() > 0.985


def test_each_picture_finds_its_text_in_any_language(pictures):
    similarity = picture_encoder().embed(pictures) @ encode_texts(TEXTS).T
    assert similarity.argmax(axis=1).tolist() == [0, 1, 2]


def test_a_result_does_not_depend_on_its_neighbours(pictures):
    assert np.array_equal(picture_encoder().embed(pictures)[1], picture_encoder().embed(pictures[1:2])[0])


def test_words_past_the_towers_64_tokens_count(pictures):
    opening = "and then, after that, as it happened, " * 8
    bike, coins = encode_texts([opening + "a red motorcycle in a garage", opening + "rows of old coins"])
    _, bike_picture, coins_picture = picture_encoder().embed(pictures)
    assert bike @ bike_picture > coins @ bike_picture
    assert coins @ coins_picture > bike @ coins_picture
