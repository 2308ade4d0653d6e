"""The fonts of a file being opened. They are needed before the document exists, to set its text where it was."""

from dataclasses import dataclass, field

from design_tools.document.layers import Layer, Text
from design_tools.document.type_styles import Fonts, TextStyle
from design_tools.layout.place import Scope, place
from design_tools.layout.placed import Placed
from design_tools.storage.workspace import Workspace
from design_tools.text.block import TextBlock
from design_tools.text.embedding import fonts_for
from design_tools.text.face import Face
from design_tools.text.font_names import GENERIC, name_key, names_in
from design_tools.text.fonts import face_for, match_in, very_font
from design_tools.text.typeset import typeset


@dataclass
class Typefaces:
    workspace: Workspace
    notes: list[str] = field(default_factory=list)
    files: Fonts = ()
    asked: set[tuple[str, int, bool, frozenset[str]]] = field(default_factory=set)

    def note(self, surprise: str) -> None:
        self.notes.append(surprise)

    def face(self, style: TextStyle, text: str = "") -> Face:
        """Copies in the style's font, and any other that `text` needs."""
        key = style.font, style.weight, style.italic, frozenset("" if text.isascii() else text)
        if key not in self.asked:
            self.asked.add(key)
            self.files = fonts_for(self, self.files, [Text(text=text, style=style)], workspace_first=True)
        return face_for(style, self.files)

    def has(self, style: TextStyle) -> bool:
        """Whether the very font that was asked for is here, and no replacement."""
        return any(very_font(name, self.files) for name in self.names(style))

    def has_widths(self, style: TextStyle) -> bool:
        """Whether lines come out as long as in the font that was asked for."""
        return any(match_in(name, self.files) for name in self.names(style))

    def names(self, style: TextStyle) -> list[str]:
        self.face(style)
        return [name for name in names_in(style.font) if name_key(name) not in GENERIC]

    def set(self, layer: Text, width: float | None = None) -> TextBlock:
        for start, end, style in layer.runs():
            self.face(style, layer.text[start:end])
        return typeset(layer, width, None, self.files)

    def placed(self, layer: Layer) -> Placed:
        return place(layer, None, None, Scope(fonts=self.files))
