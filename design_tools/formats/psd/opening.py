"""What is known while one file's layers are rebuilt. Until a layer is put in a frame, it is in page space."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from PIL import Image as Pillow

from design_tools.document.geometry import Box
from design_tools.document.layers import Layer
from design_tools.document.masks import Mask
from design_tools.formats.psd.source import ALPHA, Entry
from design_tools.formats.psd.spaces import Space
from design_tools.formats.rebuilding.typefaces import Typefaces
from design_tools.layout.place import Scope, place
from design_tools.layout.placed import Placed


class Content(NamedTuple):
    """A layer as it was first read, in page space."""

    placed: Placed  # with its effects
    extent: Box  # as Photoshop sees it
    masks: list[Mask]


@dataclass
class Opening:
    space: Space
    page: Box
    room: Box  # the page, or the artboard being read
    typefaces: Typefaces
    patterns: dict[str, Any]
    light: tuple[float, float]  # the angle and altitude that effects can share
    dpi: float
    reasons: dict[str, str] = field(default_factory=dict)  # by layer id: what is no longer editable
    notes: list[str] = field(default_factory=list)
    misses: list[float] = field(default_factory=list)  # how many pixels each shape that was kept has visibly wrong
    shapes: dict[str, Placed] = field(default_factory=dict)  # by layer id, also of those that became pixels
    contents: dict[str, Content] = field(default_factory=dict)  # by layer id

    def lose(self, entry: Entry, reason: str) -> None:
        known = self.reasons.get(entry.id, "")
        if reason not in known:
            self.reasons[entry.id] = f"{known}; {reason}" if known else reason

    def placed(self, layer: Layer) -> Placed:
        return place(layer, self.room.width, self.room.height, Scope(fonts=self.typefaces.files))

    def pixels(self, entry: Entry) -> Pillow.Image | None:
        """What Photoshop saved of a layer, without its masks and effects."""
        planes = [entry.plane(channel, entry.box, is_light=True) for channel in range(self.space.channels)]
        if any(plane is None for plane in planes):
            return None
        image = self.space.image([plane for plane in planes if plane is not None])
        if (alpha := entry.plane(ALPHA, entry.box)) is not None and alpha.min() < 255:
            image.putalpha(Pillow.fromarray(alpha))
        return image
