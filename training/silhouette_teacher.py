"""Outline the creatures and objects in pictures with DETR and SAM 2. These masks are model-labelled."""

import re

import cv2
import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from transformers import DetrConfig, DetrForObjectDetection, ResNetConfig, Sam2Config, Sam2Model

from training.silhouette_sources import Thing

CREATURES = {
    "bird",
    "cat",
    "dog",
    "horse",
    "sheep",
    "cow",
    "elephant",
    "bear",
    "zebra",
    "giraffe",
    "teddy bear",
}
BACKDROPS = {"dining table", "bed", "couch", "tie", "N/A"}
SAM_SIDE = 512  # Half of SAM's own size: a fifth of the cost, and still far finer than the head's masks.
SURE, DOUBTFUL = 0.85, 0.5
CRISP = 0.85  # A good mask hardly changes when its threshold does.


class Teacher:
    def __init__(self) -> None:
        self.finder = _detr()
        config = Sam2Config.from_pretrained("facebook/sam2.1-hiera-tiny")
        config.prompt_encoder_config.image_size = SAM_SIDE
        config.vision_config.backbone_feature_sizes = [[SAM_SIDE // step] * 2 for step in (4, 8, 16)]
        self.outliner = Sam2Model.from_pretrained("facebook/sam2.1-hiera-tiny", config=config).eval()

    @torch.inference_mode()
    @torch.autocast("cpu", torch.bfloat16)
    def things_in(self, picture: np.ndarray, *, roles: tuple[str, ...]) -> list[Thing]:
        """What the picture shows, or nothing where it shows none of `roles`."""
        height, width = picture.shape[:2]
        scale = 480 / max(height, width)
        found = self.finder(pixel_values=_normalised(picture, (round(width * scale), round(height * scale))))
        beliefs, labels = found.logits[0].float().softmax(-1)[:, :-1].max(-1)
        boxes = found.pred_boxes[0].float()
        names = [self.finder.config.id2label[int(label)] for label in labels]
        kept = [
            index
            for index in beliefs.argsort(descending=True).tolist()
            if beliefs[index] > DOUBTFUL and names[index] not in BACKDROPS and boxes[index, 2:].prod() > 0.004
        ][:12]
        found_roles = [_role(names[index], float(beliefs[index])) for index in kept]
        if not set(found_roles) & set(roles):
            return []
        centres, sizes = boxes[kept, :2], boxes[kept, 2:]
        corners = torch.cat([centres - sizes / 2, centres + sizes / 2], 1).clamp(0, 1) * SAM_SIDE
        outlined = self.outliner(
            pixel_values=_normalised(picture, (SAM_SIDE, SAM_SIDE)),
            input_boxes=corners[None],
            multimask_output=False,
        )
        things = []
        for role, logits in zip(found_roles, outlined.pred_masks[0, :, 0].float(), strict=True):
            crisp = (logits > 1).sum() > CRISP * (logits > -1).sum()
            things.append(Thing(role if crisp else "doubt", cv2.resize(logits.numpy(), (width, height)) > 0))
        return things


def _detr() -> DetrForObjectDetection:
    """DETR on transformers' own ResNet: the published config asks for timm's, which needs torchvision."""
    name, prefix = "facebook/detr-resnet-50", "model.backbone.conv_encoder.model."
    config = DetrConfig.from_pretrained(name)
    config.backbone_config = ResNetConfig(out_features=["stage4"])
    model = DetrForObjectDetection.from_pretrained(name, config=config)
    renames = [
        (r"^conv1", "embedder.embedder.convolution"),
        (r"^bn1", "embedder.embedder.normalization"),
        (r"^layer(\d)", lambda found: f"encoder.stages.{int(found[1]) - 1}.layers"),
        (r"conv(\d)", lambda found: f"layer.{int(found[1]) - 1}.convolution"),
        (r"bn(\d)", lambda found: f"layer.{int(found[1]) - 1}.normalization"),
        (r"downsample\.0", "shortcut.convolution"),
        (r"downsample\.1", "shortcut.normalization"),
    ]
    backbone = {}
    for key, weight in load_file(hf_hub_download(name, "model.safetensors")).items():
        if key.startswith(prefix):
            key = key.removeprefix(prefix)
            for pattern, replacement in renames:
                key = re.sub(pattern, replacement, key)
            backbone[key] = weight
    model.model.backbone.model.load_state_dict(backbone)
    return model.eval()


def _role(name: str, belief: float) -> str:
    if name == "person":
        return "person" if belief > SURE else "doubt"
    # In a drawing the detector often cannot tell which animal it is, but it is right that there is one.
    return "creature" if name in CREATURES else "object"


def _normalised(picture: np.ndarray, size: tuple[int, int]) -> torch.Tensor:
    scaled = (cv2.resize(picture, size) / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    return torch.from_numpy(scaled).float().permute(2, 0, 1)[None]
