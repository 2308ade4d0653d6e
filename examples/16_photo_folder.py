"""Thirty photos in a folder, each toned and cropped by itself, watermarked and exported."""

import numpy as np
from client import run, step
from PIL import Image

FRUIT = [(235, 130, 30), (200, 40, 45), (150, 185, 50), (240, 205, 60), (110, 50, 120)]


def shoot(folder):
    """Stands in for a camera: fruit on a table, off centre, and each exposed differently."""
    folder.mkdir(exist_ok=True)
    chance = np.random.default_rng(16)
    for number in range(30):
        width, height = (540, 780) if number % 4 == 3 else (900, 560)
        y, x = np.ogrid[:height, :width]
        across = (x - chance.uniform(0.22, 0.78) * width) / 105
        down = (y - chance.uniform(0.3, 0.7) * height) / 105
        shadow = 1 - 0.7 * np.exp(-((across - 0.2) ** 2) - ((down - 0.95) * 5) ** 2)
        table = ((1 - 0.2 * y / height) * shadow)[..., None] * (232, 228, 220)
        lit = np.clip(1.1 - 0.6 * np.hypot(across + 0.35, down + 0.4), 0.1, 1)[..., None] * FRUIT[number % 5]
        inside = np.clip(105 * (1 - np.hypot(across, down)), 0, 1)[..., None]
        pixels = (lit * inside + table * (1 - inside)) * chance.uniform(0.35, 0.9) + chance.uniform(0, 25)
        Image.fromarray(pixels.astype(np.uint8)).save(folder / f"IMG_{4100 + number}.jpg", quality=92)
    (folder / "IMG_4130.jpg").write_bytes((folder / "IMG_4100.jpg").read_bytes()[:3000])  # a copy that was cut short


async def job(designer):
    shoot(designer.folder / "shoot")
    await designer.find_assets(folder="shoot")
    recipe = [
        step("auto_tone", layer="photo"),
        step("add_text", text="© Orchard Lane", size=20, color="#222", at="bottom right", gap=20, opacity=0.7),
    ]
    reply = await designer.apply_recipe(folder="shoot", out="web", width=432, height=540, calls=recipe, overwrite=True)
    assert reply["written"] == 30 and reply["failed_count"] == 1, reply
    print(*reply["failed"])


run(job)
