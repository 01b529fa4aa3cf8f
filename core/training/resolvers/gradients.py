"""Reverse-mode differentiation of plain numpy code, so that the network is written only once.

Pass `Traced` values in place of weights, and call `backward` on the result.
"""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray
from scipy.sparse import csc_array

Array = NDArray[Any]
Pullback = Callable[[Array], Array]


def _rows(array: Array) -> Array:
    return array.reshape(-1, array.shape[-1])


# For each operation and each of its operands: (gradient, result, *operands) -> gradient.
_RULES: dict[np.ufunc, Sequence[Callable[..., Array]]] = {
    np.add: (lambda g, y, a, b: g, lambda g, y, a, b: g),
    np.multiply: (lambda g, y, a, b: g * b, lambda g, y, a, b: g * a),
    np.true_divide: (lambda g, y, a, b: g / b, lambda g, y, a, b: -g * y / b),
    np.maximum: (lambda g, y, a, b: g * (a > b),),
    np.tanh: (lambda g, y, a: g * (1 - y * y),),
    np.exp: (lambda g, y, a: g * y,),
    np.log: (lambda g, y, a: g / a,),
    np.matmul: (
        lambda g, y, a, b: g @ np.ascontiguousarray(b.mT),
        lambda g, y, a, b: _rows(a).T @ _rows(g) if b.ndim == 2 else a.mT @ g,
    ),
}


class Traced(NDArrayOperatorsMixin):
    """An array that remembers how it was computed."""

    def __init__(self, value: Array, sources: Sequence[tuple["Traced", Pullback]] = ()) -> None:
        self.value, self.sources = value, sources
        self.gradient: Array | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return self.value.shape

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any) -> "Traced":
        values = [each.value if isinstance(each, Traced) else each for each in operands]
        result = ufunc(*values)

        def pullback(place: int) -> Pullback:
            rule, shape = _RULES[ufunc][place], values[place].shape
            return lambda gradient: _summed_to(shape, rule(gradient, result, *values))

        traced = [(at, each) for at, each in enumerate(operands) if isinstance(each, Traced)]
        return Traced(result, [(each, pullback(at)) for at, each in traced])

    def take(self, rows: Array, axis: Literal[-2]) -> "Traced":
        """Rows of a matrix, by an integer array of any shape."""

        def scatter(gradient: Array) -> Array:
            count = rows.size
            spread = (np.ones(count, gradient.dtype), rows.ravel(), np.arange(count + 1))
            return csc_array(spread, shape=(len(self.value), count)) @ _rows(gradient)

        return Traced(self.value.take(rows, axis), [(self, scatter)])

    def reshape(self, *shape: int) -> "Traced":
        return Traced(self.value.reshape(shape), [(self, lambda g: g.reshape(self.shape))])


def _summed_to(shape: tuple[int, ...], gradient: Array) -> Array:
    """Undo broadcasting."""
    if gradient.shape == shape:
        return gradient
    padded = (1,) * (gradient.ndim - len(shape)) + shape
    axes = list(range(gradient.ndim))
    # einsum sums over short axes several times faster than `sum` does.
    return np.einsum(gradient, axes, [axis for axis in axes if padded[axis] > 1]).reshape(shape)


def backward(results: Sequence[tuple[Traced, Array]]) -> None:
    """Given the loss's gradient at each result, set `gradient` on everything behind them."""
    order: dict[int, Traced] = {}

    def visit(node: Traced) -> None:
        if id(node) not in order:
            for source, _ in node.sources:
                visit(source)
            order[id(node)] = node

    for result, gradient in results:
        result.gradient = gradient
        visit(result)
    for node in reversed(order.values()):
        assert node.gradient is not None
        for source, pullback in node.sources:
            share = pullback(node.gradient)
            source.gradient = share if source.gradient is None else source.gradient + share
