"""Finding, among thousands of boxes, those that touch an area."""

import math
from collections.abc import Iterable
from itertools import chain

import numpy as np
import numpy.typing as npt

from design_tools.document.geometry import Box

Orders = npt.NDArray[np.intp]  # places in a page's drawing order, rising
NOWHERE = (math.nan,) * 4  # touches and contains nothing


def edges_of(boxes: Iterable[Box | None]) -> np.ndarray:
    """Four rows: left, top, right and bottom."""
    values = np.fromiter(chain.from_iterable(box or NOWHERE for box in boxes), float).reshape(-1, 4).T
    return np.concatenate([values[:2], values[:2] + values[2:]])


class BoxIndex:
    def __init__(self, edges: np.ndarray, tile: float) -> None:
        self.edges = np.ascontiguousarray(edges)
        self.tile = tile
        self.tiles: dict[tuple[float, ...], tuple[Orders, np.ndarray]] = {}

    def around(self, area: Box) -> tuple[Orders, np.ndarray]:
        """The boxes in the tiles that an area lies on, and their edges."""
        tile = self.tile
        x, y, right, bottom = key = area.x // tile, area.y // tile, area.right // tile, area.bottom // tile
        if key not in self.tiles:
            orders = touching(self.edges, Box(x * tile, y * tile, (right - x + 1) * tile, (bottom - y + 1) * tile))
            self.tiles[key] = orders, self.edges[:, orders].copy()
        return self.tiles[key]

    def touching(self, area: Box) -> Orders:
        orders, edges = self.around(area)
        return orders[touching(edges, area)] if orders.size else orders

    def containing(self, area: Box) -> Orders:
        orders, edges = self.around(area)
        inside_out = Box(area.right, area.bottom, -area.width, -area.height)
        return orders[touching(edges, inside_out)] if orders.size else orders

    def shared_areas(self, orders: Orders, area: Box) -> np.ndarray:
        left, top, right, bottom = self.edges[:, orders]
        across = np.minimum(right, area.right) - np.maximum(left, area.x)
        return np.asarray(across.clip(0) * (np.minimum(bottom, area.bottom) - np.maximum(top, area.y)).clip(0))


def touching(edges: np.ndarray, area: Box) -> Orders:
    left, top, right, bottom = edges
    return np.flatnonzero((left < area.right) & (right > area.x) & (top < area.bottom) & (bottom > area.y))


def nearest(orders: Orders, order: int, most: int) -> list[int]:
    """Up to `most` from each side of a place in the drawing order."""
    at = int(orders.searchsorted(order))
    return list(orders[max(0, at - most) : at + most + 1].tolist())
