"""VGG-16 (Simonyan and Zisserman 2014), as far as its first fully connected layer."""

from functools import cache

import torch
from safetensors import safe_open
from torch.nn import functional

from reelmatch.arrays import Floats, Pixels
from reelmatch.models.download import published

REPOSITORY = "timm/vgg16.tv_in1k"
BLOCKS = ((0, 2), (5, 7), (10, 12, 14), (17, 19, 21), (24, 26, 28))
"""The published numbers of the convolutions. Each block ends in pooling."""
MEAN, SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


@cache
def _weights() -> dict[str, torch.Tensor]:
    names = [*(f"features.{number}" for block in BLOCKS for number in block), "pre_logits.fc1"]
    device = "cuda" if torch.cuda.is_available() else "cpu"
    with safe_open(published("model.safetensors", repository=REPOSITORY), "pt", device) as file:
        return {key: file.get_tensor(key) for name in names for key in (f"{name}.weight", f"{name}.bias")}


@torch.inference_mode()
def first_fully_connected(picture: Pixels) -> Floats:
    """From RGB [224, 224, 3], the layer's activations, [4096]."""
    weights = _weights()
    dense = weights["pre_logits.fc1.weight"].flatten(1)
    x = (torch.tensor(picture) / 255 - torch.tensor(MEAN)) / torch.tensor(SPREAD)
    x = x[None].permute(0, 3, 1, 2).to(dense.device)
    for block in BLOCKS:
        for number in block:
            kernel, bias = weights[f"features.{number}.weight"], weights[f"features.{number}.bias"]
            x = functional.conv2d(x, kernel, bias, padding=1).relu_()
        x = functional.max_pool2d(x, 2)
    return functional.linear(x.flatten(), dense, weights["pre_logits.fc1.bias"]).relu_().cpu().numpy()
