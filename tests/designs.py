"""Sound designs of quite different kinds, for testing the checks and adaptation. The businesses are invented."""

from PIL import Image, ImageDraw
from skimage import data as photos


def text(name, words, x, y, size, color, font="Inter", **more):
    return "add_text", {"name": name, "text": words, "x": x, "y": y, "size": size, "color": color, "font": font} | more


def flowing(name, words, parent, size, color, font="Inter", **more):
    return "add_text", {
        "name": name,
        "text": words,
        "parent": parent,
        "size": size,
        "color": color,
        "font": font,
    } | more


def shape(form, name, x, y, width, height, fill, **more):
    return f"add_{form}", {"name": name, "x": x, "y": y, "width": width, "height": height, "fill": fill} | more


def picture(name, path, x, y, width, height, **more):
    return "place_image", {"name": name, "path": path, "x": x, "y": y, "width": width, "height": height} | more


def write_pictures(folder):
    for name in ("coffee", "chelsea", "rocket", "astronaut"):
        Image.fromarray(getattr(photos, name)()).save(folder / f"{name}.jpg", quality=92)
    bottle = Image.new("RGBA", (700, 900))
    draw = ImageDraw.Draw(bottle)
    draw.rounded_rectangle((300, 40, 400, 260), 30, "#22201e")
    draw.rounded_rectangle((270, 200, 430, 330), 14, "#d9b26a")
    draw.rounded_rectangle((170, 310, 530, 860), 80, "#a8501c")
    draw.rounded_rectangle((200, 360, 225, 800), 12, "#c9743a")
    draw.rectangle((250, 480, 490, 730), "#fbf4ea")
    draw.ellipse((335, 530, 405, 600), "#4d6b4a")
    draw.rectangle((295, 640, 445, 652), "#22201e")
    bottle.save(folder / "bottle.png")


# A photo above the words, flat, with no roles and a button made of two layers.
ROASTER = {"width": 1080, "height": 1350, "background": "#f6ecdc"}, [
    picture("photo", "coffee.jpg", 0, 0, 1080, 720),
    shape("ellipse", "mark", 80, 786, 44, 44, "#b4431f"),
    text("house", "EMBER & OAK", 140, 790, 30, "#2b1a12", "DM Sans", weight=700, letter_spacing=0.14),
    text("big", "Slow mornings,\nfresh roast", 80, 860, 112, "#2b1a12", "Fraunces", weight=600, line_height=1.02),
    text("when", "Tasting on Saturday 14 March", 80, 1186, 36, "#5c4333", "DM Sans"),
    shape("rectangle", "pill", 700, 1164, 300, 88, "#b4431f", radius=44),
    text("ask", "Book a seat", 700, 1187, 34, "#fff", "DM Sans", weight=700, width=300, align="center"),
]  # fmt: skip

# Words over a photo that fills the page, on a scrim.
LAUNCH = {"width": 1080, "height": 1350}, [
    picture("photo", "rocket.jpg", 0, 0, 1080, 1350),
    shape("rectangle", "scrim", 0, 560, 1080, 790, "linear-gradient(#060b1c00, #060b1ce6 60%)"),
    text("logo", "APOGEE MUSEUM", 80, 76, 34, "#fff", "Space Grotesk", weight=700, letter_spacing=0.2),
    text("headline", "NIGHT LAUNCH", 80, 850, 170, "#fff", "Bebas Neue"),
    text("about", "Sixty years of spaceflight, after dark", 80, 1046, 42, "#d5def5", "Space Grotesk"),
    ("add_button", {"name": "tickets", "text": "Get tickets", "x": 80, "y": 1160, "size": 34, "fill": "#ffb627",
                    "font": "Space Grotesk"}),
    text("dates", "3 May to 28 August", 660, 1186, 34, "#fff", "Space Grotesk", width=340, align="right"),
]  # fmt: skip

# Centred type and loose shapes, with small print.
SALE = {"width": 1080, "height": 1080, "background": "linear-gradient(160deg, #3a0ca3, #7209b7)"}, [
    shape("ellipse", "sun", 800, -160, 440, 440, "#f72585"),
    shape("ellipse", "ring", -150, 790, 400, 400, "none", stroke="#4cc9f0", stroke_width=36),
    shape("star", "spark", 110, 150, 110, 110, "#ffd60a", points=4),
    shape("star", "glint", 900, 790, 70, 70, "#ffd60a", points=4),
    text("eyebrow", "THIS WEEKEND ONLY", 140, 250, 36, "#ffd60a", "Poppins", weight=600, letter_spacing=0.18,
         width=800, align="center"),
    text("offer", "Half price\non everything", 90, 330, 112, "#fff", "Poppins", weight=800, line_height=1.05,
         width=900, align="center"),
    text("more", "Trainers, jackets and kit from every range", 140, 620, 36, "#eadcff", "Poppins", width=800,
         align="center"),
    ("add_button", {"name": "shop", "text": "Shop the sale", "at": "center", "y": 730, "size": 36, "fill": "#ffd60a",
                    "font": "Poppins"}),
    text("terms", "Ends Sunday at midnight. Terms apply.", 290, 980, 22, "#eadcff", "Poppins", width=500,
         align="center"),
]  # fmt: skip

# Wide, built of frames, with an inset portrait.
TALK = {"width": 1200, "height": 628, "background": "#0d2b2a"}, [
    ("add_frame", {"name": "words", "x": 64, "y": 56, "width": 610, "height": 516, "direction": "column",
                   "justify": "space-between"}),
    flowing("brand", "Northlight", "words", 28, "#8be0c4", "DM Sans", weight=800, role="logo"),
    ("add_frame", {"name": "pitch", "parent": "words", "width": "fill", "direction": "column", "spacing": 18}),
    flowing("title", "What orbit teaches us about teamwork", "pitch", 58, "#fff", "DM Serif Display", line_height=1.08),
    flowing("blurb", "A live talk on trust, checklists and calm decisions, with time for your questions at the end.",
            "pitch", 22, "#c4dcd6", "DM Sans", line_height=1.4),
    flowing("when", "Thursday 9 April, 5 pm", "pitch", 22, "#8be0c4", "DM Sans", weight=700),
    ("add_button", {"name": "join", "text": "Save my place", "parent": "words", "size": 22, "fill": "#8be0c4",
                    "radius": 10, "font": "DM Sans"}),
    picture("speaker", "astronaut.jpg", 730, 56, 406, 516, radius=28),
]  # fmt: skip

# A cut-out product between the words, on a disc, with a sticker.
SERUM = {"width": 1080, "height": 1350, "background": "#f7e6dc"}, [
    text("logo", "fernhollow", 340, 70, 44, "#3d5a3c", "Lora", weight=600, italic=True, width=400, align="center"),
    text("headline", "Wake up glowing", 90, 160, 104, "#33241c", "Playfair Display", weight=600, width=900,
         align="center"),
    shape("ellipse", "disc", 220, 370, 640, 640, "#eab99a"),
    picture("bottle", "bottle.png", 260, 320, 560, 720),
    shape("ellipse", "sticker", 720, 380, 190, 190, "#3d5a3c"),
    text("saving", "20%\noff", 720, 420, 52, "#fff", "Work Sans", weight=700, width=190, align="center", line_height=1),
    text("claim", "Rosehip night serum, made in small batches", 90, 1070, 36, "#5b463a", "Work Sans", width=900,
         align="center"),
    ("add_button", {"name": "buy", "text": "Try it today", "at": "center", "y": 1170, "size": 34, "fill": "#33241c",
                    "font": "Work Sans"}),
]  # fmt: skip

# For print: a card on a photo.
ADOPT = {"preset": "a5", "bleed": "3mm"}, [
    picture("cat", "chelsea.jpg", 0, 0, "fill", "fill"),
    shape("rectangle", "card", 36, 500, 487, 258, "#fffaf0", radius=18),
    text("headline", "Take me home", 66, 522, 52, "#1f3b4d", "Nunito", weight=900),
    shape("rectangle", "dash", 66, 596, 64, 5, "#f08a4b"),
    text("about", "Meet forty cats at our open day", 66, 616, 20, "#1f3b4d", "Nunito", weight=600),
    text("when", "Sunday 7 June, 10 to 4", 66, 646, 18, "#4a6272", "Nunito"),
    ("add_button", {"name": "visit", "text": "Plan your visit", "x": 66, "y": 690, "size": 17, "fill": "#1f3b4d",
                    "font": "Nunito"}),
]  # fmt: skip

DESIGNS = {"roaster": ROASTER, "launch": LAUNCH, "sale": SALE, "talk": TALK, "serum": SERUM, "adopt": ADOPT}
SIZES = ["instagram-story", "instagram-post", "1200x628", "300x250", "728x90", "160x600", "970x250", "320x50"]


def build(bench, design):
    page, calls = design
    if not (bench.work / "bottle.png").exists():
        write_pictures(bench.work)
    bench.create_document(brief="A test", **page)
    bench.run(*calls)
    return bench
