"""Colours as a PDF holds them: sRGB for the screen, inks for a press, and spot colours by name in both."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from design_tools.document.color import Color
from design_tools.document.press import Press, Rgb, inks_to_rgb, is_neutral
from design_tools.formats.pdf.objects import PdfFile, Raw, numbers, syntax

Components = tuple[float, ...]
PROCESS_INKS = ("Cyan", "Magenta", "Yellow", "Black")


class Blend(NamedTuple):
    """Several colours in the one colour space that holds them all."""

    space: Any
    colors: list[Components]


class Inks:
    def __init__(self, file: PdfFile, press: Press | None) -> None:
        self.file, self.press = file, press
        self.space = "DeviceCMYK" if press else "DeviceRGB"
        self.spots: dict[str, tuple[Raw, Components]] = {}  # one definition each, as PDF/X requires
        self.operators: dict[tuple[Color, bool, bool], str] = {}
        self.separated: dict[tuple[Rgb, bool], Components] = {}

    @cached_property
    def paper(self) -> Components:
        return (0, 0, 0, 0) if self.press else (1, 1, 1)

    def process(self, color: Color, rich: bool = False) -> Components:
        """Greys print in black ink alone, unless they are to be `rich`. `cmyk()` values are never converted."""
        if not self.press:
            return tuple(channel / 255 for channel in color.rgb)
        if color.cmyk:
            return tuple(ink / 100 for ink in color.cmyk)
        if (key := (color.rgb, rich)) not in self.separated:
            convert = self.press.black_only if is_neutral(color.rgb) and not rich else self.press.inks
            self.separated[key] = tuple(ink / 100 for ink in convert(color.rgb))
        return self.separated[key]

    def is_black_ink(self, color: Color) -> bool:
        return bool(self.press) and not color.spot and self.process(color) == (0, 0, 0, 1)

    def spot(self, name: str, color: Color) -> tuple[Raw, Components]:
        """A spot colour's space, and its stand-in at full strength."""
        if name not in self.spots:
            if self.press or color.tint == 1:
                solid = self.process(color)
            else:
                solid = tuple(channel / 255 for channel in inks_to_rgb(color.cmyk or (0, 0, 0, 100)))
            tints = {"FunctionType": 2, "Domain": [0, 1], "C0": self.paper, "C1": solid, "N": 1}
            self.spots[name] = self.file.add(["Separation", name, self.space, tints]), solid
        return self.spots[name]

    def select(self, color: Color, stroking: bool = False, rich: bool = False) -> str:
        """The operators that make this the current colour, without its alpha."""
        if (key := (color, stroking, rich)) not in self.operators:
            if color.spot:
                space = self.spot(color.spot, color)[0]
                text = f"{self.file.named('ColorSpace', space, lambda: space)} cs {numbers([color.tint])} scn\n"
            else:
                text = f"{numbers(self.process(color, rich))} {'k' if self.press else 'rg'}\n"
            self.operators[key] = text.upper() if stroking else text
        return self.operators[key]

    def blend(self, colors: Sequence[Color]) -> Blend:
        spots = {color.spot: color for color in colors if color.spot}
        if not (self.press and spots):
            rich = not all(color.cmyk or is_neutral(color.rgb) for color in colors)
            return Blend(self.space, [self.process(color, rich) for color in colors])
        process = [self.paper if color.spot else self.process(color) for color in colors]
        used = [plate for plate in range(4) if any(inks[plate] for inks in process)]
        mixes = [
            (*(color.tint * (color.spot == name) for name in spots), *(inks[plate] for plate in used))
            for color, inks in zip(colors, process, strict=True)
        ]
        spaces, solids = zip(*(self.spot(name, color) for name, color in spots.items()), strict=True)
        if len(spots) == 1 and not used:
            return Blend(spaces[0], mixes)
        plates = [tuple(float(plate == other) for other in range(4)) for plate in used]
        names = [*spots, *(PROCESS_INKS[plate] for plate in used)]
        colorants = {"Colorants": dict(zip(spots, spaces, strict=True))}
        return Blend(Raw(syntax(["DeviceN", names, self.space, self.mixer([*solids, *plates]), colorants])), mixes)

    def mixer(self, solids: list[Components]) -> Raw:
        """The function that adds up several inks' stand-ins."""
        count, code = len(solids), ""
        for plate in range(4):
            terms = (
                f"{count + plate - ink} index {numbers([solid[plate]])} mul add" for ink, solid in enumerate(solids)
            )
            code += f"0 {' '.join(terms)} "
        about = {"FunctionType": 4, "Domain": [0, 1] * count, "Range": [0, 1] * 4}
        return self.file.stream(about, f"{{{code}{count + 4} 4 roll{' pop' * count}}}".encode())
