"""A subject's matte from a model that is named, or kept in a workspace."""

import re

import numpy as np

from design_tools.context import Context
from design_tools.document.masks import WHOLE
from design_tools.errors import DesignError
from design_tools.pixels import matting_model
from design_tools.pixels.cutout import Hints
from design_tools.pixels.matting import corrected
from design_tools.pixels.selections import window_of
from design_tools.render.surface import Pixels


def modelled(ctx: Context, model: str, rgb: Pixels, hints: Hints) -> Pixels:
    names = matting_model.WEIGHTS, matting_model.SETTINGS
    is_on_hub = re.fullmatch(r"\w[\w.-]*/[\w.-]+", model) and not ctx.workspace.resolve(model).exists()
    if model not in matting_model.MODELS and not is_on_hub:
        weights, settings = (ctx.workspace.resolve(f"{model}/{name}") for name in names)
        if not (weights.is_file() and settings.is_file()):
            raise DesignError(
                f"model: write 'default', 'portrait', 'owner/name', or a folder that holds {' and '.join(names)}"
            )
    else:
        folder = matting_model.download(matting_model.MODELS.get(model, model))
        weights, settings = (folder / name for name in names)
    alpha, window = np.zeros(rgb.shape[:2], np.uint8), window_of(hints.region or WHOLE, rgb.shape)
    alpha[window] = matting_model.predict_alpha(np.ascontiguousarray(rgb[window]), weights, settings)
    return corrected(rgb, alpha, hints)
