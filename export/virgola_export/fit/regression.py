"""Fit the few weights of a linear model."""

from collections.abc import Callable

import torch


def minimise(size: int, loss: Callable[[torch.Tensor], torch.Tensor]) -> torch.Tensor:
    weights = torch.zeros(size, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def closure() -> torch.Tensor:
        optimiser.zero_grad()
        (value := loss(weights) + 0.1 * weights.square().sum()).backward()
        return value

    optimiser.step(closure)
    return weights.detach()
