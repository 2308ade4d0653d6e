"""The corners of a box that is seen at an angle."""

import math

import numpy as np

from design_tools.document.geometry import Box, Point

CAMERA_DISTANCE = 2  # in lengths of the layer's longer side


def tilted(box: Box, turn: float, tilt: float) -> list[Point]:
    """The box's corners once it is turned about its upright axis and tilted about its level one."""
    turn, tilt, (middle_x, middle_y) = math.radians(turn), math.radians(tilt), box.center
    corners = []
    for x, y in box.moved(-middle_x, -middle_y).corners:
        away = x * math.sin(turn) * math.cos(tilt) - y * math.sin(tilt)
        shrink = 1 / (1 + away / (CAMERA_DISTANCE * max(box.width, box.height)))
        down = y * math.cos(tilt) + x * math.sin(turn) * math.sin(tilt)
        corners.append((middle_x + x * math.cos(turn) * shrink, middle_y + down * shrink))
    return corners


def is_convex(corners: list[Point]) -> bool:
    edges = np.roll(corners, -1, 0) - corners
    turns = edges[:, 0] * np.roll(edges[:, 1], -1) - edges[:, 1] * np.roll(edges[:, 0], -1)
    return bool((turns > 1e-9).all() or (turns < -1e-9).all())
