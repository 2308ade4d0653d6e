"""One poster in Arabic, Japanese, Hindi and Thai, with emoji and no font named for any of them."""

from client import run, step

NIGHT, GOLD, CORAL, CREAM = "#12173d", "#ffc45e", "#ff7a59", "#fff4e0"
SOURCE = {
    "kicker": "Riverside Arts presents",
    "headline": "The Night of a Thousand Lanterns",
    "details": "Music 🎺 street food 🍜 and lights on the water 🏮",
    "when": "14 November, from 6 pm",
    "cta label": "Free entry",
}
TRANSLATIONS = {
    "ar": [
        "فنون ضفة النهر تقدّم",
        "ليلة الألف فانوس على ضفاف النهر",
        "موسيقى 🎺 ومأكولات شعبية 🍜 وأضواء على الماء 🏮",
        "١٤ نوفمبر، من السادسة مساءً",
        "الدخول مجاني",
    ],
    "ja": [
        "リバーサイド・アーツ主催",
        "千の灯籠が川面を照らす夜",
        "音楽 🎺 屋台グルメ 🍜 水面に映る灯り 🏮",
        "11月14日 午後6時から",
        "入場無料",
    ],
    "hi": [
        "रिवरसाइड आर्ट्स की प्रस्तुति",
        "हज़ार कंदीलों की जगमगाती रात",
        "संगीत 🎺 स्ट्रीट फ़ूड 🍜 और पानी पर रोशनी 🏮",
        "14 नवंबर, शाम 6 बजे से",
        "प्रवेश निःशुल्क",
    ],
    "th": [
        "ริเวอร์ไซด์อาร์ตส์ ขอเสนอ",
        "ค่ำคืนแห่ง\nโคมไฟนับพันดวง",
        "ดนตรี 🎺 สตรีทฟู้ด 🍜 และแสงไฟบนผืนน้ำ 🏮",
        "14 พฤศจิกายน ตั้งแต่ 18.00 น.",
        "เข้าชมฟรี",
    ],
}


def lantern(name, x, y, size, color):
    """A paper lantern on a cord, centred on x."""

    def part(tool, label, top, width, height, **paint):
        box = {"x": x - width / 2, "y": top, "width": width, "height": height}
        return step(tool, name=f"{name} {label}", role="decoration", **box, **paint)

    tall, cap = size * 0.86, size * 0.07
    return [
        part("add_rectangle", "cord", 0, 3, y, fill="#ffc45e66"),
        part("add_rectangle", "tassel", y + tall, size * 0.035, size * 0.3, fill=GOLD, radius=size),
        part("add_ellipse", "paper", y, size, tall, fill=f"radial-gradient(#fff0c2, {color} 72%)"),
        step("add_outer_glow", layer=f"{name} paper", color=color + "99", blur=size / 4),
        *(
            part("add_ellipse", f"rib {n}", y, size * share, tall, stroke="#8a2b1447", stroke_width=size / 90)
            for n, share in enumerate((0.3, 0.7))
        ),
        part("add_rectangle", "top", y - cap / 2, size * 0.38, cap, fill="#7a2a1c", radius=cap / 3),
        part("add_rectangle", "foot", y + tall - cap / 2, size * 0.38, cap, fill="#7a2a1c", radius=cap / 3),
    ]


async def job(designer):
    brief = "A poster for a lantern festival, in English, Arabic, Japanese, Hindi and Thai: " + "; ".join(
        SOURCE.values()
    )
    sky = f"linear-gradient({NIGHT}, #33205a 75%)"
    created = await designer.create_document(brief=brief, width=1080, height=1440, margins=84, background=sky)
    doc = created["doc"]

    def text(name, **style):
        return step("add_text", name=name, text=SOURCE[name], **{"color": CREAM} | style)

    await designer.batch(
        doc=doc,
        preview=True,
        calls=[
            *lantern("far", 150, 250, 110, CORAL),
            *lantern("small", 345, 95, 150, "#ffa53d"),
            *lantern("middle", 535, 335, 130, "#f2547d"),
            *lantern("large", 820, 150, 330, CORAL),
            step(
                "add_wave", x=0, y=1190, width=1080, height=250, cycles=2, swing=40, fill="#1d1747", role="decoration"
            ),
            text("kicker", x=84, y=650, size=36, weight=600, color=GOLD),
            text(
                "headline",
                x=84,
                y=720,
                width=912,
                size=112,
                font="Fraunces",
                weight=700,
                line_height=1.08,
                role="headline",
            ),
            text("details", x=84, y=1040, width=912, size=38),
            step(
                "add_frame",
                name="footer",
                x=84,
                y=1268,
                width=912,
                direction="row",
                justify="space-between",
                align="center",
            ),
            text("when", parent="footer", size=42, weight=700),
            step("add_button", name="cta", text=SOURCE["cta label"], parent="footer", size=34, fill=GOLD, color=NIGHT),
            step(
                "localize_text",
                translations={tag: dict(zip(SOURCE, copy, strict=True)) for tag, copy in TRANSLATIONS.items()},
            ),
        ],
    )
    await designer.export_all(doc=doc, folder="lanterns", formats=["png", "pdf"], overwrite=True)


if __name__ == "__main__":
    run(job)
