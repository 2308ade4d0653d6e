"""A brand kit is saved; then a branch's off-brand flyer is found out and put right."""

from client import run, step

BRIEF = "The Northgate branch made this open-day flyer. Check it against the Tidewell Swim brand, and put it right."

LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 250 60">
  <circle cx="30" cy="30" r="30" fill="#0b3c49"/>
  <path d="M11 25 q6.3 -8 12.7 0 t12.7 0 t12.7 0 M11 38 q6.3 -8 12.7 0 t12.7 0 t12.7 0" fill="none"
        stroke="#7fd1c7" stroke-width="4.5" stroke-linecap="round"/>
  <text x="72" y="44" font-family="Bricolage Grotesque" font-weight="700" font-size="42" fill="#0b3c49">Tidewell</text>
</svg>"""
KIT = {
    "name": "Tidewell",
    "colors": {"deep": "#0b3c49", "lagoon": "#7fd1c7", "coral": "#ff7a59", "sand": "#fbf4e6"},
    "heading_font": "Bricolage Grotesque",
    "body_font": "DM Sans",
    "logo": "logo.svg",
    "logo_min_width": "36mm",
    "logo_clear_space": 0.5,
}

# What the branch sent: the wrong blues, a stray red, two other typefaces and a small, squashed logo.
FLYER = """<svg xmlns="http://www.w3.org/2000/svg" width="148mm" height="210mm" viewBox="0 0 560 794">
  <rect id="paper" y="-2" width="560" height="798" fill="#fffbd6"/>
  <circle id="sun" cx="420" cy="392" r="82" fill="#ff2e4c"/>
  <path id="far wave" d="M0 410 q70 -50 140 0 t140 0 t140 0 t140 0 V795 H0 Z" fill="#6ec6ff"/>
  <path id="near wave" d="M0 468 q70 -44 140 0 t140 0 t140 0 t140 0 V795 H0 Z" fill="#14287a"/>
  <g id="logo" transform="translate(44 44) scale(0.46 0.32)">LOGO</g>
  <g font-family="Playfair Display" font-weight="700" font-size="88" fill="#14287a">
    <text id="headline" x="40" y="192">Free swim</text>
    <text id="headline 2" x="40" y="274">Saturday</text>
  </g>
  <g font-family="Roboto Slab" fill="#ffffff">
    <text id="offer" x="44" y="322" font-size="21" fill="#333333">Every pool, every age, all day.</text>
    <text id="date" x="44" y="572" font-size="30" font-weight="700">9 May, 8 am to 6 pm</text>
    <text id="what" x="44" y="608" font-size="18">Taster lessons, family floats and lane swimming</text>
    <text id="where" x="44" y="634" font-size="18">at Northgate Baths, 12 Weir Lane.</text>
    <rect id="button" x="44" y="684" width="210" height="58" rx="29" fill="#ff2e4c"/>
    <text id="action" x="149" y="720" font-size="20" font-weight="700" text-anchor="middle">Book a lane</text>
    <text id="address" x="516" y="720" font-size="20" text-anchor="end" fill="#6ec6ff">tidewell.example</text>
  </g>
</svg>"""


async def job(designer):
    (designer.folder / "logo.svg").write_text(LOGO, encoding="utf-8")
    mark = LOGO.partition(">")[2].removesuffix("</svg>")
    (designer.folder / "flyer.svg").write_text(FLYER.replace("LOGO", mark), encoding="utf-8")

    await designer.save_brand_kit(**KIT)
    doc = (await designer.open_document(path="flyer.svg", brief=BRIEF))["doc"]
    audit = await designer.batch(doc=doc, calls=[step("check_brand", name="Tidewell")], preview=True)
    for finding in audit["results"]["0 check_brand"]["findings"]:
        print(f"{finding['layer']}: {finding['message']}")
    calls = [step("apply_brand_kit", name="Tidewell"), step("check_brand"), step("check_design")]
    print(*(await designer.batch(doc=doc, calls=calls, preview=True))["results"].values())
    await designer.export(doc=doc, path="flyer-on-brand.pdf", overwrite=True)


if __name__ == "__main__":
    run(job)
