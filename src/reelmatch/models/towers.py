"""The two towers of SigLIP 2 (base, patch 16, 224 pixels) as ONNX graphs, from the published weights."""

import numpy as np
import onnx

from reelmatch.models.graph import WIDTH, Graph

NUM_LAYERS = 12
TAPPED_LAYERS = (3, 7, 11)


def picture_tower(graph: Graph) -> list[str]:
    """From `pixels` (uint8 [224, 224, 3]) to the embedding [1, 768] and three taps, each [196, 768]."""
    pixels = graph.input("pixels", np.uint8, [224, 224, 3])
    patches = graph.op("Transpose", graph.op("Reshape", pixels, [14, 16, 14, 48]), perm=[0, 2, 1, 3])
    patches = graph.op("Cast", graph.op("Reshape", patches, [196, 768]), to=onnx.TensorProto.FLOAT)

    # Scaling pixels to -1..1, and adding positions, both fold into the patches' linear layer.
    name = "vision_model.embeddings"
    weight = graph.weights(f"{name}.patch_embedding.weight").transpose(0, 2, 3, 1).reshape(WIDTH, -1)
    bias = graph.weights(f"{name}.patch_embedding.bias") + graph.weights(f"{name}.position_embedding.weight")
    x = graph.affine(patches, weight / 127.5, bias - weight.sum(axis=1))

    taps = []
    for number in range(NUM_LAYERS):
        x = graph.layer(x, f"vision_model.encoder.layers.{number}")
        if number in TAPPED_LAYERS:
            taps.append(x)
    return [_pool(graph, graph.norm(x, "vision_model.post_layernorm")), *taps]


def _pool(graph: Graph, tokens: str) -> str:
    """The attention-pooling head. It does not survive int8, and stays in float."""
    name = "vision_model.head"
    weights = np.split(graph.weights(f"{name}.attention.in_proj_weight"), 3)
    biases = np.split(graph.weights(f"{name}.attention.in_proj_bias"), 3)
    probe = graph.op("Identity", graph.weights(f"{name}.probe")[0])
    query, keys, values = map(graph.affine, (probe, tokens, tokens), weights, biases)
    x = graph.linear(graph.attend(query, keys, values), f"{name}.attention.out_proj", exact=True)
    return graph.op("Add", x, graph.mlp(graph.norm(x, f"{name}.layernorm"), f"{name}.mlp", exact=True))


def text_tower(graph: Graph) -> list[str]:
    """From `tokens` ([64, 768]: rows of the token table, too large to hold here) to the embedding [1, 768].

    The padding cannot be left out: the tower was trained to use it as working space.
    """
    positions = graph.weights("text_model.embeddings.position_embedding.weight")
    x = graph.op("Add", graph.input("tokens", np.float32, list(positions.shape)), positions)
    for number in range(NUM_LAYERS):
        x = graph.layer(x, f"text_model.encoder.layers.{number}")
    last = graph.norm(graph.op("Gather", x, [-1]), "text_model.final_layer_norm")
    return [graph.linear(last, "text_model.head", exact=True)]
