"""The weigher's network, and how it is fitted.

The causes of a match compete in a softmax with "nothing is wrong", which scikit-learn's networks
cannot be trained for.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from grewrules.columns import spread

HIDDEN = (96, 48)
EPOCHS, MATCHES_AT_ONCE, LEARNING_RATE, DECAY = 7, 256, 0.003, 0.1
# So often the categories are hidden, so that a kind of rule that the fit never saw is weighed well.
UNNAMED = 0.05
# Noise on each scaled input, without which the network would learn to recognise each treebank.
NOISE = 0.2


class Batch(NamedTuple):
    numbers: np.ndarray
    categories: np.ndarray
    match: np.ndarray
    is_real: np.ndarray
    unnoticed: np.ndarray
    weights: np.ndarray


class Network:
    def __init__(self, cases, categories):
        self._cases, self._categories = cases, categories
        self._random = np.random.default_rng(0)
        sample = cases.numbers[::20].astype(np.float32)
        self._mean, self._scale = sample.mean(axis=0), 1 / (sample.std(axis=0) + 0.2)
        self._noise = self._random.normal(0, NOISE, (5000, len(self._mean))).astype(np.float32)
        sizes = [sample.shape[1] + categories + 1, *HIDDEN, 1]
        self._values = []
        for inputs, outputs in pairwise(sizes):
            weights = self._random.normal(0, inputs**-0.5, (inputs, outputs))
            self._values += weights.astype(np.float32), np.zeros(outputs, np.float32)
        self._values[-1] -= 4

    def fit(self):
        """By AdamW, with a learning rate that rises and then falls to nothing."""
        sizes = np.bincount(self._cases.match)
        starts, batches = sizes.cumsum() - sizes, len(sizes) // MATCHES_AT_ONCE
        moments = [[np.zeros_like(value) for value in self._values] for _ in range(2)]
        steps, scale = EPOCHS * batches, 1 / self._cases.weights.mean() / MATCHES_AT_ONCE
        for step in range(steps):
            if step % batches == 0:
                order = self._random.permutation(len(sizes))
            matches = order[step % batches :: batches]
            match, rows = spread(starts[matches], sizes[matches])
            gradients = self._gradients(rows, match, matches, scale)
            rate = LEARNING_RATE * min((step + 1) / 200, 1 - step / steps)
            for value, gradient, mean, square in zip(
                self._values, gradients, *moments, strict=True
            ):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                value -= rate * (mean / (np.sqrt(square) + 1e-6) + DECAY * value * (value.ndim - 1))

    def _inputs(self, rows):
        width = len(self._mean)
        inputs = np.zeros((len(rows), width + self._categories + 1), np.float32)
        inputs[:, :width] = self._cases.numbers[rows]
        inputs[:, :width] -= self._mean
        inputs[:, :width] *= self._scale
        inputs[np.arange(len(rows))[:, None], width + self._cases.categories[rows]] = 1
        inputs[:, -1] = 0
        return inputs

    def _gradients(self, rows, match, matches, scale):
        weights, unnoticed = self._cases.weights[matches] * scale, self._cases.unnoticed[matches]
        layers = [self._inputs(rows)]
        layers[0][(self._random.random(len(weights)) < UNNAMED)[match], len(self._mean) :] = 0
        noise = self._noise[self._random.integers(len(self._noise), size=len(weights))]
        layers[0][:, : len(self._mean)] += noise[match]
        for weight, bias in zip(self._values[::2], self._values[1::2], strict=True):
            output = layers[-1] @ weight + bias
            layers.append(np.maximum(output, 0))
        odds = np.exp(np.clip(output[:, 0], -30, 30))
        real = odds * self._cases.is_real[rows]
        errors = odds / (1 + np.bincount(match, odds))[match]
        errors -= real / np.maximum(np.bincount(match, real), 1e-20)[match]
        is_unknown = np.bincount(match, self._cases.is_real[rows]) == 0
        errors -= odds * (is_unknown * unnoticed / np.bincount(match, odds))[match]
        errors, gradients = (errors * weights[match]).astype(np.float32)[:, None], []
        for depth in reversed(range(len(layers) - 1)):
            gradients[:0] = layers[depth].T @ errors, errors.sum(axis=0)
            if depth:
                errors = errors @ self._values[2 * depth].T * (layers[depth] > 0)
        return gradients

    def parameters(self, names):
        """With the scaling of the inputs folded into the first layer."""
        first, bias, *rest = (value.astype(float) for value in self._values)
        first[: len(self._scale)] *= self._scale[:, None]
        first = first.round(3)
        bias -= self._mean @ first[: len(self._scale)]
        rest = [value.round(3).tolist() for value in rest]
        return {
            "inputs": dict(zip(names, first.tolist(), strict=False)),
            "bias": bias.round(3).tolist(),
            "layers": list(zip(rest[::2], rest[1::2], strict=True)),
        }
