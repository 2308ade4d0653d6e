"""More sound designs, with the habits that trouble a check or an adaptation: overlaps, bleeds, effects and scripts."""

from tests.designs import picture, shape, text


def button(name, words, **more):
    return "add_button", {"name": name, "text": words} | more


def centred(name, words, y, size, color, font, page_width, **more):
    return text(name, words, 40, y, size, color, font, width=page_width - 80, align="center", **more)


BAND = {"width": 1080, "height": 1080}, [
    picture("p", "astronaut.jpg", 0, 0, 1080, 700, focus="45% 25%"),
    shape("rectangle", "r", 0, 700, 1080, 380, "#ffd23f"),
    ("add_icon", {"name": "logo", "icon": "rocket", "x": 940, "y": 50, "size": 90, "color": "#fff"}),
    text("t1", "Careers in space start here", 60, 740, 72, "#111", "Archivo", weight=800),
    text("t2", "Apprenticeships open to school leavers across the country", 60, 845, 32, "#111", "Archivo"),
    text("t3", "orbitworks.example/apply", 60, 975, 30, "#111", "Archivo", weight=700),
    ("add_qr_code", {"name": "qr", "data": "https://example.org", "x": 870, "y": 900, "width": 150}),
]  # fmt: skip

INVITATION = {"preset": "a5", "background": "#fbf7ee"}, [
    shape("rectangle", "outer", 24, 24, 511, 746, "none", stroke="#a8873c", stroke_width=2),
    shape("rectangle", "inner", 32, 32, 495, 730, "none", stroke="#a8873c", stroke_width=0.75),
    centred("a", "YOU ARE INVITED TO", 170, 14, "#6b5a2e", "Montserrat", 559, letter_spacing=0.25),
    centred("n", "The Winter Ball", 220, 68, "#22302a", "Great Vibes", 559),
    shape("star", "o", 268, 345, 24, 24, "#a8873c", points=4),
    centred("d", "Saturday 12 December\nSeven o'clock\nThe Old Corn Hall", 400, 22, "#22302a", "EB Garamond", 559),
    centred("r", "RSVP by 1 November", 690, 13, "#6b5a2e", "Montserrat", 559),
]  # fmt: skip

SURF = {"width": 1080, "height": 1350, "background": "#ffe8c2"}, [
    shape("ellipse", "sun", 560, 700, 380, 380, "#ff7b54"),
    shape("wave", "w1", 0, 960, 1080, 390, "#2a9d8f", solid="bottom", cycles=3, swing=30),
    shape("wave", "w2", 0, 1100, 1080, 250, "#16595a", solid="bottom", cycles=2, swing=26),
    text("h1", "SALT", 80, 90, 220, "#16595a", "Anton", line_height=1),
    text("h2", "& SOUND", 80, 320, 220, "#d1452b", "Anton", line_height=1),
    text("s", "Three days of surf and live music", 80, 590, 44, "#16595a", "Work Sans", weight=600),
    text("d", "18 to 20 July, Gull Bay", 80, 1230, 44, "#fff", "Work Sans", weight=700),
]  # fmt: skip

TINTED = {"width": 1920, "height": 1080}, [
    picture("p", "coffee.jpg", 0, 0, 1920, 1080),
    shape("rectangle", "tint", 0, 0, 1920, 1080, "#1a0c04", opacity=0.6),
    centred("h", "Brewed for the early shift", 380, 120, "#fff", "Playfair Display", 1920, weight=700),
    centred("s", "Open from five, every day of the year", 560, 44, "#fff", "Lora", 1920),
    button("c", "Find a café", at="center", y=680, size=36, stroke="#fff", color="#fff"),
]  # fmt: skip

COLLAGE = {"width": 1080, "height": 1350}, [
    picture("cat", "chelsea.jpg", 60, 60, 590, 700, radius=20),
    picture("cup", "coffee.jpg", 670, 60, 350, 340, radius=20),
    picture("rocket", "rocket.jpg", 670, 420, 350, 340, radius=20),
    text("h", "Your year, in print", 60, 810, 96, "#18181b", "Bricolage Grotesque", weight=800),
    *(text(f"kind {n}", kind, 60 + 330 * n, 970, 32, "#52525b") for n, kind in enumerate(("Soft", "Hard", "Flat"))),
    *(text(f"price {n}", f"£{19 + 10 * n}", 60 + 330 * n, 1015, 56, "#18181b", weight=700) for n in range(3)),
    button("c", "Start your book", x=60, y=1170, size=36, fill="#4f46e5"),
]  # fmt: skip

ARABIC = {"width": 1080, "height": 1080, "background": "#123c35"}, [
    picture("p", "coffee.jpg", 0, 0, 480, 1080),
    text("h", "قهوة الصباح تبدأ من هنا", 540, 300, 84, "#fff", weight=700, width=470),
    text("s", "تحميص طازج كل يوم", 540, 600, 38, "#e9d8a6", width=470),
    button("c", "اطلب الآن", at="right", gap=70, y=720, size=36, fill="#e9d8a6"),
]  # fmt: skip

# A ghosted numeral that bleeds, a tilted headline, Japanese and confetti.
FLASH = {"width": 1080, "height": 1080, "background": "#e63b0c"}, [
    text("numeral", "24", 420, 330, 720, "#fff", "Anton", opacity=0.12, line_height=1),
    text("h", "FLASH SALE", 100, 300, 200, "#fff", "Anton", rotation=-6),
    text("s", "二十四時間限定、全品半額セール開催中", 100, 640, 46, "#1a0a00", weight=700),
    button("c", "Shop now", x=100, y=780, size=40, fill="#1a0a00"),
    *(shape("rectangle", f"k{n}", n * 397 % 1000 + 20, 40 + n * 53 % 120 + 860 * (n % 2), 26, 12, "#ffe14d",
            rotation=n * 47) for n in range(14)),
]  # fmt: skip

NOTICE = {"width": 1080, "height": 1080, "background": "#f4f1ea"}, [
    shape("rectangle", "top", 0, 0, 1080, 120, "#12355b"),
    text("org", "Harbour Library", 70, 36, 40, "#fff", "Lora", weight=700),
    text("url", "harbour.example", 700, 44, 28, "#fff", width=310, align="right"),
    text("h", "Free evening classes in reading, writing and numbers for every adult in town", 70, 200, 78, "#12355b",
         "Lora", weight=700, width=900, line_height=1.12),
    text("b", "Small groups, patient tutors and no exams. Come as you are, bring a friend, and stay for tea.", 70, 620,
         32, "#333", width=800, line_height=1.4),
    button("c", "Reserve a place", x=70, y=860, size=34, fill="#c8442b", radius=6),
    shape("blob", "blob", 820, 780, 380, 380, "#f2b134"),
]  # fmt: skip

# The headline passes behind the product.
BEHIND = {"width": 1080, "height": 1080, "background": "#1f3d2b"}, [
    centred("h", "BOTANICAL", 250, 230, "#f3e9d2", "Anton", 1080),
    picture("bottle", "bottle.png", 300, 270, 480, 617),
    ("add_drop_shadow", {"layer": "bottle", "dy": 24, "blur": 20}),
    centred("s", "Pressed from nine plants", 940, 40, "#f3e9d2", "Lora", 1080),
]  # fmt: skip

# Only their outline and their glow make these readable on the photo.
THUMBNAIL = {"width": 1280, "height": 720}, [
    picture("p", "chelsea.jpg", 0, 0, 1280, 720),
    text("h", "WHY CATS STARE", 60, 420, 150, "#ffe600", "Anton"),
    ("add_outline", {"layer": "h", "width": 10, "paint": "#000"}),
    text("s", "A vet explains", 60, 60, 64, "#fff", "Poppins", weight=800),
    ("add_drop_shadow", {"layer": "s", "dy": 0, "blur": 6, "color": "#000", "spread": 3}),
]  # fmt: skip

# Blend modes, a gradient fill, a highlight, a hard shadow made of a copy, and a diagonal watermark.
ZINE = {"width": 1000, "height": 1300, "background": "#fdf6e3"}, [
    shape("ellipse", "pink", 380, 80, 560, 560, "#ff8fb1"),
    text("echo", "Riso Fair", 78, 248, 170, "#ffd400", "Abril Fatface"),
    text("h", "Riso Fair", 70, 240, 170, "#1d3fbb", "Abril Fatface"),
    ("set_blend_mode", {"layer": "h", "mode": "multiply"}),
    text("s", "Prints, zines and swaps", 70, 720, 70, "linear-gradient(90deg, #1d3fbb, #b3124e)", weight=800),
    text("d", "Saturday 2 May at the Old Dairy", 70, 860, 40, "#fff", weight=600),
    ("highlight_text", {"layer": "d", "color": "#1d3fbb"}),
    text("mark", "DRAFT PROOF", 90, 980, 120, "#000", weight=800, opacity=0.08, rotation=-20),
]  # fmt: skip

MORE_DESIGNS = {
    "band": BAND, "invitation": INVITATION, "surf": SURF, "tinted": TINTED, "collage": COLLAGE, "arabic": ARABIC,
    "flash": FLASH, "notice": NOTICE, "behind": BEHIND, "thumbnail": THUMBNAIL, "zine": ZINE,
}  # fmt: skip
DECORATIVE = ("numeral", "echo", "mark")
