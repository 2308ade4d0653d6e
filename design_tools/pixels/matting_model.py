"""Running an ONNX matting model, laid out as on Hugging Face."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from design_tools.errors import DesignError
from design_tools.pixels.planes import to_bytes
from design_tools.render.surface import Pixels

MODELS = {"default": "onnx-community/BiRefNet_lite-ONNX", "portrait": "onnx-community/ormbg-ONNX"}  # MIT, Apache-2.0
WEIGHTS, SETTINGS = "onnx/model.onnx", "preprocessor_config.json"
INSTALL = "a matting model needs an extra: pip install onnxruntime huggingface-hub; or leave `model` out"


def download(name: str) -> Path:
    """The folder of a Hugging Face model, which is fetched only the first time."""
    try:
        from huggingface_hub import hf_hub_download
    except ImportError:
        raise DesignError(INSTALL) from None
    try:
        hf_hub_download(name, WEIGHTS)
        return Path(hf_hub_download(name, SETTINGS)).parent
    except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
        raise DesignError(
            f"cannot get the model {name!r} ({type(error).__name__}); name a folder that holds it, or leave `model` out"
        ) from None


@lru_cache(1)
def session_of(weights: Path, modified: float) -> Any:
    try:
        import onnxruntime
    except ImportError:
        raise DesignError(INSTALL) from None
    options = onnxruntime.SessionOptions()
    options.enable_cpu_mem_arena = False  # or the worker would keep a gigabyte between calls
    # Given bytes and not a path, a model cannot name files beside it to be read.
    return onnxruntime.InferenceSession(weights.read_bytes(), options, providers=["CPUExecutionProvider"])


def predict_alpha(rgb: Pixels, weights: Path, settings: Path) -> Pixels:
    try:
        matte = run(session_of(weights, weights.stat().st_mtime), json.loads(settings.read_bytes()), rgb)
    except DesignError:
        raise
    except Exception as error:  # onnxruntime's errors share no base class
        raise DesignError(f"{weights} did not run as a matting model: {' '.join(str(error).split())[:160]}") from None
    return np.array(matte.resize(rgb.shape[1::-1], Image.Resampling.BICUBIC))


def run(session: Any, settings: dict[str, Any], rgb: Pixels) -> Image.Image:
    size = settings["size"]["width"], settings["size"]["height"]
    if max(size) > 4096:
        raise DesignError("the model's input is larger than 4,096 pixels a side")
    values = np.asarray(Image.fromarray(rgb).resize(size, Image.Resampling.BILINEAR), np.float32)
    if settings.get("do_rescale", True):
        values = values * settings.get("rescale_factor", 1 / 255)
    if settings.get("do_normalize"):
        values = (values - settings["image_mean"]) / settings["image_std"]
    batch = values.transpose(2, 0, 1)[None].astype(np.float32)
    matte = session.run(None, {session.get_inputs()[0].name: batch})[0].reshape(size[::-1])
    if matte.min() < -0.01 or matte.max() > 1.01:  # logits
        matte = 1 / (1 + np.exp(-matte.clip(-30, 30)))
    return Image.fromarray(to_bytes((matte - 0.04) / 0.92))  # models leave a haze over both sides
