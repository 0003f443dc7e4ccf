"""Train the silhouette head that ships in the package. About 20 CPU-minutes.

python -m training.silhouettes ../shared/data src/reelmatch/features/weights/silhouettes.onnx

Raise `features.silhouettes.VERSION` afterwards, and measure with `python -m benchmarks.silhouettes`.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import onnx
import scipy.linalg
import torch
from onnx import helper, numpy_helper
from skimage.data import lbp_frontal_face_cascade_filename
from skimage.feature import Cascade
from torch import Tensor
from torch.nn import functional

from reelmatch.models.pictures import picture_encoder
from training.silhouette_head import NUM_PARTS, TOKEN_WIDTH, Head
from training.silhouette_scenes import Scenes
from training.silhouette_sources import Source, taught_sources

NUM_SCENES, NUM_WIDE_SCENES, EPOCHS, BATCH = 4000, 2400, 12, 16
MISS_COST = torch.tensor(1.6)
"""The head is surer of the few people that it knows than of new ones, so a miss counts for more."""
Examples = dict[str, Tensor]


def examples_of(scenes: list[tuple[np.ndarray, dict[str, np.ndarray]]]) -> Examples:
    """Each scene's picture, tokens and targets."""
    pictures = np.stack([picture for picture, _ in scenes])
    tokens = torch.empty(len(scenes), 196, TOKEN_WIDTH, dtype=torch.bfloat16)
    for row, encoded in enumerate(picture_encoder().stream(pictures)):
        tokens[row] = Head.tokens_of(torch.from_numpy(encoded.taps))[0]
    targets = {name: torch.from_numpy(np.stack([each[name] for _, each in scenes])) for name in scenes[0][1]}
    return {"pictures": torch.from_numpy(pictures), "tokens": tokens, **targets}


def made_up(sources: list[Source]) -> Examples:
    scenes, wide = Scenes(sources, seed=0), Scenes(sources, seed=1)
    made = [scenes.next() for _ in range(NUM_SCENES)] + [wide.next_wide() for _ in range(NUM_WIDE_SCENES)]
    return examples_of(made)


def loss_of(logits: Tensor, offsets: Tensor, batch: Examples) -> Tensor:
    masks, weights = batch["masks"], batch["weights"]
    entropy = functional.binary_cross_entropy_with_logits(
        logits, masks, weights, reduction="none", pos_weight=MISS_COST
    )
    belief = logits.sigmoid() * weights
    dice = 1 - (2 * (belief * masks).sum((2, 3)) + 30) / ((belief + masks * weights).sum((2, 3)) + 30)
    outlines = ((entropy.mean((2, 3)) + 0.8 * dice) @ torch.tensor([1.0, 0.3, 0.3])).mean()
    misses = (functional.interpolate(offsets.float(), scale_factor=2.0) - batch["offsets"]).abs().sum(1)
    return outlines + 2 * (misses * batch["shares"]).sum() / batch["shares"].sum().clamp(min=1)


def trained(examples: Examples, epochs: int) -> Head:
    torch.manual_seed(0)
    head = Head()
    sample = examples["tokens"][:200].float().flatten(0, 1)
    head.mean, head.spread = sample.mean(0), sample.std(0)
    mean, gain = head.mean.bfloat16(), (1 / head.spread).bfloat16()
    count = len(examples["tokens"])
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 3e-3, total_steps=epochs * (count // BATCH), pct_start=0.1
    )
    for epoch in range(epochs):
        losses = []
        for rows in torch.randperm(count)[: count // BATCH * BATCH].reshape(-1, BATCH):
            batch = {name: values[rows] for name, values in examples.items()}
            # With so few photographs, dropping whole channels keeps the head from learning them by heart.
            kept = (torch.rand(BATCH, 1, TOKEN_WIDTH) > 0.3).bfloat16() / 0.7
            with torch.autocast("cpu", torch.bfloat16):
                outputs = head.outline(batch["tokens"].sub_(mean).mul_(gain * kept), batch["pictures"])
            loss = loss_of(*outputs, batch)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(head.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        print(f"epoch {epoch + 1}: loss {np.mean(losses):.3f}", flush=True)
    return head.eval()


def fit_parts(head: Head, examples: Examples) -> None:
    """Find the directions that vary within a figure but not between figures: face, hair, trunk, limbs."""
    inside = functional.avg_pool2d(examples["masks"][:1500, 0], 4).flatten(1) > 0.7
    by_place = sum(head.standardised(tokens.float()) for tokens in examples["tokens"][:1500]) / len(inside)
    figures = [
        (head.standardised(tokens.float()) - by_place)[chosen]
        for tokens, chosen in zip(examples["tokens"], inside, strict=False)
        if chosen.sum() >= 20
    ]
    means = torch.stack([figure.mean(0) for figure in figures])
    within = torch.cat([figure - mean for figure, mean in zip(figures, means, strict=True)]).T.cov()
    between = means.T.cov() + 5 * torch.eye(TOKEN_WIDTH)
    last = [TOKEN_WIDTH - (NUM_PARTS - 1), TOKEN_WIDTH - 1]
    parts = torch.from_numpy(scipy.linalg.eigh(within, between, subset_by_index=last)[1]).flip(1)
    head.parts = parts / (torch.cat(figures) @ parts).std(0)
    head.usual_parts = (by_place + means.mean(0)) @ head.parts


def fit_faces(head: Head, examples: Examples) -> None:
    """Put first among the parts a measure of face, from 0 to 1: a ridge regression on a cascade's finds.

    The cascade knows only frontal faces of people, but what the tokens learn from it holds for others too.
    """
    cascade = Cascade(lbp_frontal_face_cascade_filename())
    tokens, targets = [], []
    for row in range(NUM_SCENES):
        figure = examples["masks"][row, 0]
        # Only pictures of one large figure: in others a face that the cascade missed would count as no face.
        centres = examples["offsets"][row] + torch.stack(
            torch.meshgrid([torch.arange(56) / 56] * 2, indexing="xy")
        )
        if figure.mean() < 0.08 or centres[:, figure > 0.5].std(1).max() > 0.05:
            continue
        picture = cv2.resize(examples["pictures"][row].numpy(), (168, 112), interpolation=cv2.INTER_AREA)
        face = torch.zeros(112, 168)
        for box in cascade.detect_multi_scale(picture, 1.2, 1, (24, 24), (112, 112)):
            face[box["r"] : box["r"] + box["height"], box["c"] : box["c"] + box["width"]] = 1
        face, figure = (functional.adaptive_avg_pool2d(each[None], 14).flatten() for each in (face, figure))
        if (face * figure).sum() > 0.75 * face.sum() > 0:
            tokens.append(head.standardised(examples["tokens"][row].float())[figure > 0.3])
            targets.append(face[figure > 0.3])
    inputs, wanted = torch.cat(tokens), torch.cat(targets)
    weights = torch.linalg.solve(
        inputs.T.cov() + 2 * torch.eye(TOKEN_WIDTH), inputs.T @ (wanted - wanted.mean()) / len(wanted)
    )
    usual = (inputs @ weights).mean() - wanted.mean()
    head.parts = torch.column_stack([weights, head.parts])
    head.usual_parts = torch.column_stack([usual.expand(196), head.usual_parts])
    print(f"{len(targets)} faces")


def export(head: Head, path: Path) -> None:
    """As ONNX, with the large weights stored at half precision."""
    inputs = torch.zeros(1, 3, 196, 768), torch.zeros(1, 224, 224, 3, dtype=torch.uint8)
    names = {"input_names": ["taps", "pictures"], "output_names": ["masks", "offsets", "parts"]}
    torch.onnx.export(head, inputs, path, dynamo=False, opset_version=20, **names)
    model = onnx.load(path)
    for weight in model.graph.initializer:
        if np.prod(weight.dims) > TOKEN_WIDTH:
            name, half = weight.name, numpy_helper.to_array(weight).astype(np.float16)
            weight.CopyFrom(numpy_helper.from_array(half, f"{name}.half"))
            model.graph.node.insert(
                0, helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
            )
    onnx.save(model, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds people/ and storybooks/")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    examples = made_up(taught_sources(arguments.data))
    head = trained(examples, EPOCHS)
    fit_parts(head, examples)
    fit_faces(head, examples)
    export(head, arguments.output)


if __name__ == "__main__":
    main()
