"""The real engine in a scratch home, as tests drive it."""

import io
import itertools
import shutil

import numpy as np
import pytest
from PIL import Image
from skimage import data as photos

from design_tools.document import tree
from design_tools.engine import Engine
from design_tools.errors import DesignError
from design_tools.layout.pages import on_page
from design_tools.manifest import load_tool
from design_tools.text.packaged import packaged_cuts


class Bench:
    """`bench.add_text(text="Hi")` calls that tool on the current document and returns its reply."""

    def __init__(self, folder):
        self.home, self.work = folder / "home", folder / "work"
        self.work.mkdir(parents=True, exist_ok=True)
        self.engine = Engine(self.home, [self.work])
        self.doc, self.pictures, self.exports = None, [], itertools.count()

    def call(self, tool, /, **arguments):
        if self.doc and (tool == "batch" or "doc" in load_tool(tool).parameters):
            arguments.setdefault("doc", self.doc)
        outcome = self.engine.call(tool, arguments)
        self.doc = outcome.data.get("doc", self.doc)
        self.pictures = [Image.open(io.BytesIO(picture)) for picture in outcome.pictures]
        return outcome.data

    def __getattr__(self, tool):
        return lambda **arguments: self.call(tool, **arguments)

    def new(self, width=200, height=200, **arguments):
        self.call("create_document", brief="A test", width=width, height=height, **arguments)
        return self

    def run(self, *calls):
        return self.call("batch", calls=[{"tool": tool, "args": args} for tool, args in calls])

    def refusal(self, tool, /, **arguments):
        """The error of a call that must fail and leave the document as it was."""
        before = self.doc and self.engine.store.head(self.doc)
        with pytest.raises(DesignError) as caught:
            self.call(tool, **arguments)
        assert before == (self.doc and self.engine.store.head(self.doc))
        return str(caught.value)

    @property
    def document(self):
        return self.engine.store.draft(self.doc).document

    def layer(self, name):
        return tree.find(self.document, name).layer

    def placed(self, name):
        return on_page(self.document, tree.find(self.document, name))

    def box(self, name):
        return self.placed(name).bounds

    def pixels(self, **arguments):
        """The exported PNG as straight RGBA integers, indexed [y, x]."""
        path = self.call("export", path=f"pixels-{next(self.exports)}.png", **arguments)["path"]
        return np.asarray(Image.open(path).convert("RGBA")).astype(int)

    def sample(self):
        """The document that every tool's example call is written for."""
        Image.fromarray(photos.coffee()).save(self.work / "photo.jpg")
        Image.fromarray(photos.chelsea()).save(self.work / "other.jpg")
        (self.work / "logo.svg").write_text(LOGO, encoding="utf-8")
        (self.work / "look.cube").write_text("LUT_1D_SIZE 2\n0.1 0 0.2\n1 0.9 0.8\n", encoding="utf-8")
        shutil.copy(packaged_cuts("Anton")[0].source, self.work / "brand.ttf")
        (self.work / "people.csv").write_text("Name,Role\nFirst Guest,Speaker\nSecond Guest,Host\n", encoding="utf-8")
        self.new(600, 600).run(*SAMPLE)
        return self


LOGO = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 40"><circle cx="20" cy="20" r="18" fill="#e4572e"/></svg>'
)
SAMPLE = [
    ("place_image", {"name": "photo", "path": "photo.jpg", "x": 0, "y": 0, "width": 600, "height": 300}),
    ("add_rectangle", {"name": "card", "x": 380, "y": 340, "width": 140, "height": 100, "fill": "#17324d"}),
    ("add_ellipse", {"name": "dot", "x": 470, "y": 400, "width": 90, "height": 90, "fill": "#e4572e"}),
    ("add_text", {"name": "headline", "text": "Blue Hour", "x": 40, "y": 330, "size": 56, "weight": 700}),
    (
        "add_text",
        {
            "name": "body",
            "text": "Live jazz by the river, every Friday until late. " * 2,
            "x": 40,
            "y": 410,
            "width": 300,
            "size": 18,
        },
    ),
    ("add_frame", {"name": "row", "x": 40, "y": 520, "direction": "row", "spacing": 16}),
    ("add_text", {"name": "date", "text": "12 June", "parent": "row", "size": 20}),
    ("add_text", {"name": "venue", "text": "Pier Four", "parent": "row", "size": 20}),
]
