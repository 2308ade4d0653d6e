"""An image file opened as a document."""

from pathlib import Path

from design_tools.document.document import Document, Page
from design_tools.document.layers import Image
from design_tools.formats.job import Imported
from design_tools.formats.raster_import import import_picture
from design_tools.storage.workspace import Workspace


def read(data: bytes, path: Path, workspace: Workspace) -> Imported:
    picture = import_picture(data, path.name)
    photo = Image(name="photo", picture=picture, width=picture.width, height=picture.height)
    return Imported(
        Document(pages=(Page(width=picture.width, height=picture.height, background=None, children=(photo,)),))
    )
