"""Run the frozen matrix products in whichever of fp32, bf16 and int8 the device does fastest."""

import platform
import time
import warnings
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from virgola.inference.weights import LORA_SCALE
from virgola_export.model.encoder import Projection
from virgola_export.model.polpc import PolPc

Product = Callable[[Tensor], Tensor]
PRECISIONS = ("fp32", "bf16", "int8")
_X86 = ("x86_64", "AMD64")
_USUAL_ROWS = 600
_BF16_GAIN = 2.0
"""bf16 also speeds up the rest of a step, so it wins with products this much slower than int8's."""


def _int8_product(weight: Tensor, peaks: Tensor, bias: Tensor | None) -> Product:
    """`x @ weight.T` for inputs whose channels reach about `peaks`.

    A few channels are far larger than the rest, so part of their size moves into the weights
    (SmoothQuant), and each row is scaled on its own. Weights keep 7 bits: with 8, the sums
    overflow on processors without VNNI.
    """
    smoothing = (peaks.clamp(min=peaks.max() * 1e-3) / weight.abs().amax(0).clamp(min=1e-5)).sqrt()
    weight = (weight * smoothing).contiguous()
    scales = weight.abs().amax(1).clamp(min=1e-12) / 63
    with warnings.catch_warnings(action="ignore"):  # Deprecated, but alone in being fast on AVX2.
        zeros = torch.zeros(len(weight), dtype=torch.long)
        quantised = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
    if "onednn" in torch.backends.quantized.supported_engines and platform.machine() in _X86:
        torch.backends.quantized.engine = "onednn"  # A tenth faster than the default.
    packed = torch.ops.quantized.linear_prepack(quantised, None)
    inverse = 1 / smoothing

    def product(x: Tensor) -> Tensor:
        x = x * inverse
        size = torch.maximum(x.amax(-1, keepdim=True), -x.amin(-1, keepdim=True)).clamp(min=1e-20)
        y = torch.ops.quantized.linear_dynamic(x.div_(size), packed, False)
        return y.mul_(size) if bias is None else torch.addcmul(bias, y, size, out=y)

    return product


def _bf16_product(weight: Tensor, bias: Tensor | None) -> Product:
    """Its result stays in bf16, as everything between the products does under autocast."""
    if weight.is_cuda:
        weight, bias = weight.bfloat16(), None if bias is None else bias.bfloat16()
        return lambda x: F.linear(x.bfloat16(), weight, bias)
    packed = torch.ops.mkldnn._reorder_linear_weight(weight.bfloat16().contiguous(), _USUAL_ROWS)
    added = None if bias is None else bias.bfloat16()
    return lambda x: torch.ops.mkldnn._linear_pointwise(x.bfloat16(), packed, added, "none", [], "")


def _product(precision: str, weight: Tensor, peaks: Tensor, bias: Tensor | None = None) -> Product:
    if precision == "int8":
        return _int8_product(weight, peaks, bias)
    if precision == "bf16":
        return _bf16_product(weight, bias)
    return lambda x: F.linear(x, weight, bias)


def fastest_precision(device: torch.device | None = None) -> str:
    if device and device.type == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported() else "fp32"
    x, weight = torch.randn(256, 768), torch.randn(1536, 768)

    def seconds(precision: str) -> float:
        product, times = _product(precision, weight, x.abs().amax(0)), []
        for _ in range(4):
            start = time.process_time()
            product(x)
            times.append(time.process_time() - start)
        return min(times) / (_BF16_GAIN if precision == "bf16" else 1)

    has_bf16 = torch.ops.mkldnn._is_mkldnn_bf16_supported()
    return min((name for name in PRECISIONS if name != "bf16" or has_bf16), key=seconds)


class _Adapted(torch.autograd.Function):
    """A projection of [tokens, inputs] with its LoRA update added in place, both ways.

    Left to autograd, the copies and sums around the frozen product cost half as much as it does.
    """

    @staticmethod
    def forward(
        ctx: Any, x: Tensor, a: Tensor, b: Tensor, forward: Product, back: Product
    ) -> Tensor:
        y = forward(x)
        x, a, b = x.to(y.dtype), a.to(y.dtype), b.to(y.dtype)
        low = (x @ a.T).mul_(LORA_SCALE)
        ctx.save_for_backward(x, low, a, b)
        ctx.back = back
        return y.addmm_(low, b.T)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, Tensor, Tensor, None, None]:
        (x, low, a, b), [gradient] = ctx.saved_tensors, gradients
        narrow = (gradient @ b).mul_(LORA_SCALE)
        onwards = ctx.back(gradient).addmm_(narrow, a) if ctx.needs_input_grad[0] else None
        return onwards, narrow.T @ x, (low.T @ gradient).T, None, None


def channel_peaks(
    model: nn.Module, run: Callable[[], object]
) -> dict[Projection, tuple[Tensor, Tensor]]:
    """For each projection, how large each channel of its input and its gradient gets in `run`."""
    layers = [module for module in model.modules() if isinstance(module, Projection)]
    peaks = {m: (torch.zeros_like(m.weight[0]), torch.zeros_like(m.bias)) for m in layers}

    def record(peak: Tensor, values: Tensor) -> None:
        sizes = values.detach().flatten(0, -2).abs()
        sizes = sizes / sizes.amax(1, keepdim=True).clamp(min=1e-20)
        peak.add_(sizes.square().mean(0).sqrt() + 0.2 * sizes.amax(0))

    def watch(layer: Any, inputs: tuple[Tensor, ...], output: Tensor) -> None:
        record(peaks[layer][0], inputs[0])
        if output.requires_grad:
            output.register_hook(lambda gradient: record(peaks[layer][1], gradient))

    hooks = [layer.register_forward_hook(watch) for layer in layers]
    run()
    for hook in hooks:
        hook.remove()
    return peaks


def _faster(layer: Projection, precision: str, inputs: Tensor, gradients: Tensor) -> Product:
    forward = _product(precision, layer.weight.data, inputs, layer.bias.data)
    if not layer.rank:  # Nothing below it is trained, so no gradient passes.
        return forward
    back = _product(precision, layer.weight.data.T, gradients)
    return lambda x: _Adapted.apply(
        x.flatten(0, -2), layer.lora_a, layer.lora_b, forward, back
    ).unflatten(0, x.shape[:-1])


def use_precision(model: PolPc, precision: str, backpropagate: Callable[[], object]) -> None:
    """Switch the frozen products, both ways. `backpropagate` runs a typical batch."""
    if precision == "fp32":
        return
    for layer, peaks in channel_peaks(model, backpropagate).items():
        layer.faster = _faster(layer, precision, *peaks)
    embeddings = model.encoder.word.weight.data
    model.rough_scores = _product(precision, embeddings, model.encoder.head.norm.weight.data.abs())
