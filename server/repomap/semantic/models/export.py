"""Rewrite a sentence-transformers model with 8-bit layers, and export it as an ONNX graph for one text."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

# With 8-bit weights, sums overflow on processors that have AVX2 but not VNNI.
_WEIGHT_RANGE = 63
_TABLE_RANGE = 127
_MIN_TABLE_ROWS = 5_000
_OUTLIER_RATIO = 5.0


def export(model: Any, samples: list[list[int]], target: Path) -> None:
    """Write the 8-bit graph to `target`, spoiling `model`. `samples` are the tokens of typical texts."""
    graph = _OneText(model).eval()
    inputs = [torch.tensor([tokens]) for tokens in sorted(samples, key=len, reverse=True)]
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        for module in model.children():
            if hasattr(module, "auto_model"):
                module.auto_model.set_attn_implementation("eager")  # the default exports checks for NaN in each layer
        _skip_unread_tokens(graph, inputs[0])
        for layer, ratio in _outlier_ratios(graph, inputs).items():
            layer.forward = _quantised_linear(layer, scale_each_token=ratio > _OUTLIER_RATIO)
        for table in model.modules():
            if type(table) is torch.nn.Embedding and table.num_embeddings >= _MIN_TABLE_ROWS:
                table.forward = _quantised_table(table)
        torch.onnx.export(
            graph,
            (inputs[0],),
            str(target),
            input_names=["tokens"],
            output_names=["vector"],
            dynamic_axes={"tokens": {1: "length"}},
            opset_version=17,
            dynamo=False,
            autograd_inlining=False,
        )


class _OneText(torch.nn.Module):  # type: ignore[misc]
    """A module from the tokens of one text to its vector, pooling included."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: Any) -> Any:
        return self.model({"input_ids": tokens, "attention_mask": torch.ones_like(tokens)})["sentence_embedding"]


class _QuantisedMatMul(torch.autograd.Function):  # type: ignore[misc]
    """A product that exports as ONNX Runtime's fused operator, which scales its input to 8 bits as it runs."""

    @staticmethod
    def forward(_context: Any, values: Any, weights: Any, scales: Any, _zeros: Any, bias: Any) -> Any:
        return values @ (weights * scales) + bias

    @staticmethod
    def symbolic(graph: Any, values: Any, *constants: Any) -> Any:
        shape = [None] * (values.type().dim() or 3)
        product = graph.op("com.microsoft::DynamicQuantizeMatMul", values, *constants)
        return product.setType(values.type().with_sizes(shape))


def _skip_unread_tokens(graph: Any, tokens: Any) -> None:
    """Run the last feed-forward block for the first token alone, if only that one is pooled."""
    blocks = [block for name, block in graph.named_modules() if name.endswith((".intermediate", ".mlp"))]
    if blocks:
        expected = graph(tokens)
        hook = blocks[-1].register_forward_pre_hook(lambda _, inputs: (inputs[0][:, :1], *inputs[1:]))
        if not torch.allclose(graph(tokens), expected, atol=1e-4):
            hook.remove()


def _outlier_ratios(graph: Any, inputs: list[Any]) -> dict[Any, float]:
    """Return, for each linear layer, the ratio of its largest input to a typical token's largest."""
    ratios: dict[Any, float] = {}

    def observe(layer: Any, given: tuple[Any, ...]) -> None:
        peaks = given[0].abs().amax(-1)
        ratios[layer] = max(ratios.get(layer, 0.0), float(peaks.max() / peaks.median()))

    hooks = [layer.register_forward_pre_hook(observe) for layer in graph.modules() if type(layer) is torch.nn.Linear]
    for tokens in inputs:
        graph(tokens)
    for hook in hooks:
        hook.remove()
    return ratios


def _quantised_linear(layer: Any, scale_each_token: bool) -> Callable[[Any], Any]:
    """Return the layer in 8 bits. Without `scale_each_token`, one outlying token rounds the others to zero."""
    rows, scales = _quantise_rows(layer.weight, _WEIGHT_RANGE)
    constants = rows.T.contiguous(), scales.flatten(), torch.zeros(len(rows), dtype=torch.int8)
    no_bias = torch.zeros(len(rows))
    bias = no_bias if layer.bias is None else layer.bias.detach()

    def forward(values: Any) -> Any:
        if not scale_each_token:
            return _QuantisedMatMul.apply(values, *constants, bias)
        peaks = values.abs().amax(-1, keepdim=True) + 1e-6
        return _QuantisedMatMul.apply(values * peaks.reciprocal(), *constants, no_bias) * peaks + bias

    return forward


def _quantised_table(table: Any) -> Callable[[Any], Any]:
    rows, scales = _quantise_rows(table.weight, _TABLE_RANGE)
    return lambda tokens: rows[tokens].float() * scales[tokens]


def _quantise_rows(matrix: Any, limit: int) -> tuple[Any, Any]:
    scales = matrix.detach().abs().amax(1, keepdim=True).clamp(min=1e-9) / limit
    return (matrix.detach() / scales).round().to(torch.int8), scales
