"""A product cut out of its studio shot and set on a new background, with a shadow and the headline behind it."""

import numpy as np
from client import run, step
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from design_tools.text.packaged import packaged_cuts

BRIEF = (
    "Instagram launch post for Fernhollow's Night Oil. Cut the bottle out of bottle.jpg and put the headline 'GLOW' "
    "behind it. Copy: 'Fernhollow', 'New', 'Wake up to it.', 'Rosehip and sea buckthorn, pressed cold.', 'Shop now'."
)
INK, CREAM = "#10291f", "#f7ecd7"
WIDTH, HEIGHT, FLOOR = 1500, 1900, 1640


def label_art():
    art = Image.new("RGB", (1500, 520), "#f3e7cf")
    draw = ImageDraw.Draw(art)
    for text, family, size, y in [
        ("F E R N H O L L O W", "Poppins", 25, 76),
        ("Night", "DM Serif Display", 124, 176),
        ("Oil", "DM Serif Display", 124, 322),
        ("30 ml  /  1 fl oz", "Poppins", 25, 452),
    ]:
        cut = min(packaged_cuts(family), key=lambda cut: (cut.italic, abs(cut.weights[0] - 500)))
        draw.text((750, y), text, INK, ImageFont.truetype(cut.source, size), anchor="mm")
    draw.line((715, 408, 785, 408), "#b4581a", 3)
    return np.asarray(art, float)


def studio_shot():
    """Stands in for the client's photo: a dropper bottle, shaded as a turned solid, on a grey sweep."""
    y, x = np.indices((HEIGHT, WIDTH), float)
    x -= WIDTH / 2

    def part(top, bottom, radius, shoulder, heel):
        """How much of each pixel a round-cornered cylinder covers, and how far round it each is, from -1 to 1."""
        corner = np.where(y < (top + bottom) / 2, shoulder, heel)
        dx, dy = np.abs(x) - radius + corner, np.abs(y - (top + bottom) / 2) - (bottom - top) / 2 + corner
        beyond = np.hypot(dx.clip(0), dy.clip(0)) + np.maximum(dx, dy).clip(None, 0) - corner
        half = radius - corner + np.sqrt((corner**2 - dy.clip(0) ** 2).clip(1))
        return (0.5 - beyond).clip(0, 1)[..., None], (x / half).clip(-1, 1)[..., None], -beyond[..., None]

    def softbox(turn, at, width):
        return np.exp(-(((turn - at) / width) ** 4))

    def lit(turn):
        return 0.42 + 0.6 * np.cos(np.arcsin(turn) + 0.3).clip(0) ** 0.7

    sweep = 226 - 20 * np.hypot(x / WIDTH, y / HEIGHT - 0.4) - 22 * np.exp(-((x / 400) ** 2 + ((y - FLOOR) / 30) ** 2))
    photo = sweep[..., None] * [0.95, 0.98, 1.02]

    def paint(cover, colour):
        photo[:] += cover * (colour - photo)

    cover, turn, _ = part(230, 560, 84, 84, 1)
    paint(cover, 30 * lit(turn) + 62 * np.exp(-(((turn + 0.45) / 0.26) ** 2)) + 22 * softbox(turn, 0.8, 0.14))
    cover, turn, _ = part(660, 800, 112, 1, 1)
    paint(cover, np.multiply([88, 36, 8], lit(turn)) + 90 * softbox(turn, -0.6, 0.1))
    body, turn, depth = part(735, FLOOR, 285, 190, 52)
    glow = (1 - np.exp(-depth.clip(0) / 85)) * (0.8 + 0.25 * turn) * (1 - 0.5 * softbox(y[..., None], FLOOR - 45, 16))
    shine = (0.6 * softbox(turn, -0.62, 0.085) + 0.25 * softbox(turn, 0.84, 0.035)) * ((depth - 14) / 22).clip(0, 1)
    paint(body, [58, 20, 4] + glow * [186, 104, 14])
    paint(shine, 255)
    around = (750 + 285 * np.arcsin(turn[..., 0])).astype(int)
    label = label_art()[(y - 990).clip(0, 519).astype(int), around]
    paint(body * ((y >= 990) & (y < 1510))[..., None], label * lit(turn))
    cover, turn, _ = part(500, 705, 138, 12, 6)
    brass = np.interp(turn, [-1, -0.8, -0.55, -0.3, 0.15, 0.45, 0.8, 1], [0.4, 0.8, 1.22, 0.9, 0.42, 0.6, 0.98, 0.45])
    paint(cover, brass * [214, 168, 92])
    grain = np.random.default_rng(6).normal(0, 1.6, photo.shape)
    return Image.fromarray((photo + grain).clip(0, 255).astype(np.uint8)).filter(ImageFilter.GaussianBlur(0.6))


async def job(designer):
    studio_shot().save(designer.folder / "bottle.jpg", quality=92)
    ground = "radial-gradient(at 50% 52%, #3d7355, #1b4231 55%, #0f281e)"
    made = await designer.create_document(brief=BRIEF, width=1080, height=1350, margins=72, background=ground)
    small = {"font": "Poppins", "size": 28, "weight": 500, "color": CREAM, "letter_spacing": 0.22, "case": "upper"}
    await designer.batch(
        doc=made["doc"],
        preview=True,
        calls=[
            step("add_text", name="headline", text="GLOW", font="Anton", size=436, line_height=1, letter_spacing=0.03,
                 color=f"linear-gradient({CREAM}, #f0c987)", y=150, at="top", role="headline"),
            step("add_rectangle", name="table", y=1000, width="fill", height=350, role="background",
                 fill="linear-gradient(#d9bf94, #f7ecd7 45%)"),
            step("add_ellipse", name="pool", y=1030, at="top", width=470, height=56, fill="#3a200c88"),
            step("gaussian_blur", layer="pool", radius=22),
            step("add_ellipse", name="contact", y=1052, at="top", width=290, height=16, fill="#1d0d02"),
            step("gaussian_blur", layer="contact", radius=5),
            step("place_image", name="bottle", path="bottle.jpg", at="top", role="image"),
            step("remove_background", layer="bottle"),
            step("trim_transparent", layer="bottle"),
            step("resize_layer", layer="bottle", width="hug", height=740),
            step("move_layer", layer="bottle", y=322),
            step("add_drop_shadow", layer="bottle", dx=18, dy=0, blur=22, color="#06140d99"),
            step("add_text", name="brand", text="Fernhollow", at="top left", role="logo", **small),
            step("add_text", name="flag", text="New", at="top right", role="detail", **small),
            step("add_text", name="promise", text="Wake up to it.", font="DM Serif Display", size=76, color=INK,
                 x=72, y=1140, role="subhead"),
            step("add_text", name="about", text="Rosehip and sea buckthorn, pressed cold.", font="Poppins", size=28,
                 color=INK, below="promise", gap=8, role="body"),
            step("add_button", name="shop", text="Shop now", font="Poppins", size=30, fill=INK, color=CREAM,
                 at="bottom right", role="cta"),
            step("check_design"),
        ],
    )  # fmt: skip
    await designer.export(doc=made["doc"], path="night-oil.png", overwrite=True)


if __name__ == "__main__":
    run(job)
