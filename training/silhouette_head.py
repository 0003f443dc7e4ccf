"""The silhouette head: patch tokens say what is where, and the picture's own edges say exactly where."""

import torch
from torch import Tensor, nn
from torch.nn import functional

TOKEN_WIDTH, WIDTH, FINE_WIDTH, NUM_PARTS = 3 * 768, 128, 16, 6
BOLDNESS = 0.7
"""Added to the logits: on people that it has not seen, the head draws its outlines too tight."""


class Mixer(nn.Module):
    """Lets each patch hear from its neighbours."""

    def __init__(self) -> None:
        super().__init__()
        self.around = nn.Conv2d(WIDTH, WIDTH, 5, padding=2, groups=WIDTH)
        self.think = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * WIDTH), nn.GELU(), nn.Linear(2 * WIDTH, WIDTH)
        )

    def forward(self, grid: Tensor) -> Tensor:
        return grid + self.think(self.around(grid.permute(0, 3, 1, 2)).permute(0, 2, 3, 1))


class Attention(nn.Module):
    """Lets each patch hear from those like it, wherever they are."""

    def __init__(self) -> None:
        super().__init__()
        self.read = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * 64))
        self.write = nn.Linear(64, WIDTH)

    def forward(self, grid: Tensor) -> Tensor:
        query, key, value = self.read(grid).reshape(-1, 196, 3, 2, 32).permute(2, 0, 3, 1, 4)
        heard = (query @ key.transpose(2, 3) / 32**0.5).softmax(-1) @ value
        return grid + self.write(heard.transpose(1, 2).reshape(-1, 14, 14, 64))


def snapped(logits: Tensor, pictures: Tensor) -> Tensor:
    """Blend each logit with those of nearby cells of like colour."""
    colours = functional.avg_pool2d(pictures.permute(0, 3, 1, 2).float(), 4)
    padded = functional.pad(torch.cat([colours, logits.clamp(-5, 5)], 1), (2, 2, 2, 2), "replicate")
    near = torch.stack([padded[..., y : y + 56, x : x + 56] for y in range(5) for x in range(5)], 1)
    weights = ((near[:, :, :3] - colours[:, None]).square().sum(2, keepdim=True) / -600).exp()
    return (logits + (near[:, :, 3:] * weights).sum(1) / weights.sum(1)) / 2


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(TOKEN_WIDTH))
        self.register_buffer("spread", torch.ones(TOKEN_WIDTH))
        self.register_buffer("parts", torch.zeros(TOKEN_WIDTH, NUM_PARTS))
        self.register_buffer("usual_parts", torch.zeros(196, NUM_PARTS))
        self.narrow = nn.Linear(TOKEN_WIDTH, WIDTH)
        self.places = nn.Parameter(torch.zeros(14, 14, WIDTH))
        self.mix = nn.Sequential(nn.Dropout(0.1), Mixer(), Attention(), Mixer(), nn.LayerNorm(WIDTH))
        self.coarse = nn.Linear(WIDTH, 3)
        self.offsets = nn.Linear(WIDTH, 2 * 4)
        self.detail = nn.Linear(WIDTH, 8 * 16)
        self.edges = nn.Sequential(nn.Conv2d(3, FINE_WIDTH, 8, stride=4, padding=2), nn.ReLU())
        self.fine = nn.Sequential(
            nn.Conv2d(3 + 8 + FINE_WIDTH, FINE_WIDTH, 3, padding=1),
            nn.ReLU(),
            nn.Conv2d(FINE_WIDTH, FINE_WIDTH, 3, padding=2, dilation=2),
            nn.ReLU(),
            nn.Conv2d(FINE_WIDTH, 3, 3, padding=1),
        )

    @staticmethod
    def tokens_of(taps: Tensor) -> Tensor:
        """[n, 3, 196, 768] to [n, 196, 2304], each layer's token normalised."""
        return functional.layer_norm(taps, (768,)).transpose(1, 2).flatten(2)

    def standardised(self, tokens: Tensor) -> Tensor:
        return (tokens - self.mean) / self.spread

    def outline(self, standard: Tensor, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """Logits [n, 3, 56, 56] and offsets [n, 2, 28, 28], from tokens and uint8 [n, 224, 224, 3]."""
        grid = self.mix(self.narrow(standard).reshape(-1, 14, 14, WIDTH) + self.places)
        coarse, offsets, detail = (
            layer(grid).permute(0, 3, 1, 2) for layer in (self.coarse, self.offsets, self.detail)
        )
        coarse = functional.interpolate(coarse.float(), scale_factor=4.0, mode="bilinear")
        edges = self.edges(pictures.permute(0, 3, 1, 2).float() / 64 - 1.5)
        clues = torch.cat([coarse.to(edges.dtype) / 4, functional.pixel_shuffle(detail, 4), edges], 1)
        logits = coarse + 3 * self.fine(clues.contiguous(memory_format=torch.channels_last))
        return logits, functional.pixel_shuffle(offsets, 2) / 8

    def forward(self, taps: Tensor, pictures: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        standard = self.standardised(self.tokens_of(taps))
        logits, offsets = self.outline(standard, pictures)
        return (
            (snapped(logits, pictures) + BOLDNESS).sigmoid(),
            offsets,
            standard @ self.parts - self.usual_parts,
        )
