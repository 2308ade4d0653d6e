"""Opening a PSD or PSB file as a document."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace
from psd_tools.constants import ColorMode, Resource

from design_tools.document.document import Document, Page
from design_tools.document.geometry import Box
from design_tools.document.units import CSS_DPI
from design_tools.formats.job import Imported
from design_tools.formats.psd.descriptors import plain
from design_tools.formats.psd.layer_comps import comp_notes
from design_tools.formats.psd.merged_picture import has_clear_ground, merged_image, with_merged_look
from design_tools.formats.psd.opening import Opening
from design_tools.formats.psd.proofing import proofed
from design_tools.formats.psd.read_layers import layers_of, picture_layer
from design_tools.formats.psd.source import (
    blocks_of,
    entries_of,
    every_entry,
    parsed,
    refusing_damage,
)
from design_tools.formats.psd.spaces import space_of
from design_tools.formats.rebuilding.names import losses, with_names
from design_tools.formats.rebuilding.typefaces import Typefaces
from design_tools.storage.workspace import Workspace

LEAST_PRINT_DPI = 200
MODE_NOTES = {
    ColorMode.CMYK: "the file is CMYK: pictures are now sRGB, and shapes and text keep their inks",
    ColorMode.DUOTONE: "the file is a duotone: it opens in grey, without its inks",
    ColorMode.MULTICHANNEL: "the file is multichannel: only its first channel opens, in grey",
}


def read(data: bytes, path: Path, workspace: Workspace) -> Imported:
    with refusing_damage(path.name):
        file = parsed(data, path.name)
        job, entries = opening(file, workspace), entries_of(file)
        if entries:
            layers = with_names(with_merged_look(job, file, proofed(job, entries, layers_of(job, entries))))
        else:
            layers = (replace(picture_layer(merged_image(job, file), job.page), name="Background"),)
        comps = plain(file.image_resources.get_data(Resource.LAYER_COMPS))
        job.notes += comp_notes(comps.get("list", []) if isinstance(comps, dict) else [], every_entry(entries), layers)
    document = Document(
        medium="print" if job.dpi >= LEAST_PRINT_DPI else "screen",
        dpi=job.dpi,
        pages=(Page(width=job.page.width, height=job.page.height, background=None, children=layers),),
        fonts=job.typefaces.files,
    )
    return Imported(document, losses(layers, job.reasons), list(dict.fromkeys(job.notes))[:12])


def opening(file: Any, workspace: Workspace) -> Opening:
    header, resource, blocks = file.header, file.image_resources.get_data, blocks_of(file.layer_and_mask_information)
    page = Box(0, 0, header.width, header.height)
    patterns = {
        one.pattern_id: one
        for key in ("Patt", "Pat2", "Pat3")
        for one in blocks.get(key, ())
        if not isinstance(one, int)
    }
    light = resource(Resource.GLOBAL_ANGLE, 120), resource(Resource.GLOBAL_ALTITUDE, 30)
    dpi = round(getattr(resource(Resource.RESOLUTION_INFO), "horizontal", 0) / 0x10000, 2)
    job = Opening(
        space_of(file), page, page, Typefaces(workspace), patterns, light, dpi if 10 <= dpi <= 9600 else CSS_DPI
    )
    if header.color_mode in MODE_NOTES:
        job.notes.append(MODE_NOTES[header.color_mode])
    if header.depth > 8:
        job.notes.append(f"the file has {header.depth} bits a channel, and opens with 8")
    if header.channels > job.space.channels + 1 or (
        header.channels > job.space.channels and not has_clear_ground(file)
    ):
        job.notes.append("saved selections and spot channels were left out")
    if "Anno" in blocks:
        job.notes.append("the file's notes were left out")
    if getattr(resource(Resource.GRID_AND_GUIDES_INFO), "data", None):
        job.notes.append("the file's guides were left out")
    if any(Resource.is_path_info(key) for key in file.image_resources):
        job.notes.append("the file's saved paths were left out")
    return job
