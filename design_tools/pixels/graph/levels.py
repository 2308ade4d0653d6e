"""The tables and matrices of the primitives that change each pixel by itself."""

import math
from functools import lru_cache

import numpy as np

from design_tools.document.filter_graph import FeColorMatrix, Transfer

GREY = np.tile([0.213, 0.715, 0.072], (3, 1))
QUARTER_TURN = np.array([[-0.213, -0.715, 0.928], [0.143, 0.140, -0.283], [-0.787, 0.715, 0.072]])


@lru_cache(256)
def transfer_table(transfer: Transfer) -> list[int]:
    levels, table = np.arange(256) / 255, np.array(transfer.table_values)
    match transfer.type:
        case "table" if len(table):
            levels = np.interp(levels, np.linspace(0, 1, len(table)), table)
        case "discrete" if len(table):
            levels = table[np.minimum(levels * len(table), len(table) - 1).astype(int)]
        case "linear":
            levels = transfer.slope * levels + transfer.intercept
        case "gamma":
            with np.errstate(all="ignore"):
                levels = np.nan_to_num(transfer.amplitude * levels**transfer.exponent + transfer.offset)
    return [round(level) for level in np.clip(levels, 0, 1) * 255]


def color_rows(step: FeColorMatrix) -> list[float]:
    """The four rows of five. Values of the wrong number change nothing."""
    rows = np.eye(4, 5)
    match step.type, step.values:
        case "matrix", values if len(values) == 20:
            return list(values)
        case "saturate", [amount]:
            rows[:3, :3] = GREY + amount * (np.eye(3) - GREY)
        case "hueRotate", [degrees]:
            turn = math.radians(degrees)
            rows[:3, :3] = GREY + math.cos(turn) * (np.eye(3) - GREY) + math.sin(turn) * QUARTER_TURN
        case "luminanceToAlpha", _:
            rows = np.zeros((4, 5))
            rows[3, :3] = 0.2125, 0.7154, 0.0721
    return [float(value) for value in rows.ravel()]
