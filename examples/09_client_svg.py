"""Job 9: a client's SVG is recoloured, its text edited, and a clean SVG handed back."""

from client import run, step

# A banner as Illustrator saves it: classes, a symbol, a clip, a shadow filter and PostScript font names.
CLIENT_FILE = """<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
  viewBox="0 0 1200 630">
<defs>
  <style>
    .paper{fill:#f4f1e4} .deep{fill:#17453b} .leaf{fill:#5fa36b} .sun{fill:#f2c14e} .sky{fill:url(#dawn)}
    .title{font-family:DMSerifDisplay-Regular,'DM Serif Display';font-size:104px}
    .body{font-family:DMSans-Regular,'DM Sans';font-size:28px}
    .label{font-family:DMSans-Bold,'DM Sans';font-weight:700;font-size:20px;letter-spacing:.14em}
  </style>
  <linearGradient id="dawn" x2="0" y2="1"><stop stop-color="#cfe6d0"/><stop offset="1" stop-color="#f4f1e4"/>
  </linearGradient>
  <clipPath id="arch"><path d="M720 560V270a200 200 0 0 1 400 0V560z"/></clipPath>
  <filter id="lift" x="-30%" y="-60%" width="160%" height="260%" color-interpolation-filters="sRGB">
    <feOffset in="SourceAlpha" dy="8"/><feGaussianBlur stdDeviation="9" result="blur"/>
    <feFlood flood-color="#17453b" flood-opacity=".25"/><feComposite in2="blur" operator="in"/>
    <feComposite in="SourceGraphic"/>
  </filter>
  <symbol id="tree" viewBox="0 0 60 110">
    <path d="M30 0C50 20 60 42 60 58a30 30 0 0 1-60 0C0 42 10 20 30 0z"/>
    <path d="M30 36V110M30 62l13-12M30 74L17 62" fill="none" stroke="#f4f1e4" stroke-width="2.5"
      stroke-linecap="round"/>
  </symbol>
</defs>
<rect id="Paper" class="paper" width="1200" height="630"/>
<g id="Orchard" clip-path="url(#arch)">
  <rect id="Sky" class="sky" x="720" y="70" width="400" height="490"/>
  <circle id="Sun" class="sun" cx="960" cy="305" r="92"/>
  <path id="Far_hill" data-name="Far hill" class="leaf" d="M700 400c130-110 270-70 440 0V570H700z"/>
  <use id="Tall_tree" data-name="Tall tree" xlink:href="#tree" class="deep" x="775" y="245" width="114" height="209"/>
  <use id="Small_tree" data-name="Small tree" xlink:href="#tree" class="deep" x="1010" y="330" width="66" height="121"/>
  <path id="Near_hill" data-name="Near hill" class="deep" d="M700 520c150-10 290-90 440-40V570H700z"/>
</g>
<g id="Copy" class="deep">
  <text id="Brand" class="label" transform="translate(80 112)">WRENFIELD ORCHARD</text>
  <text id="Headline" class="title" transform="translate(76 248)"><tspan x="0" y="0">Spring</tspan><tspan
    x="0" y="104">Blossom Fair</tspan></text>
  <text id="Details" class="body" transform="translate(80 414)"><tspan x="0" y="0">17–18 April</tspan><tspan
    x="0" y="38">Guided walks, seedlings and tea</tspan></text>
</g>
<g id="Button">
  <rect id="Pill" class="deep" x="80" y="496" width="280" height="64" rx="32" filter="url(#lift)"/>
  <text id="Action" class="label paper" x="220" y="535" text-anchor="middle">FREE ENTRY</text>
</g>
</svg>"""
AUTUMN = {"#17453b": "#5a2318", "#5fa36b": "#d9742f", "#f2c14e": "#f5b041", "#cfe6d0": "#f8d3a4", "#f4f1e4": "#fbf1e1"}


async def job(designer):
    (designer.folder / "spring-fair.svg").write_text(CLIENT_FILE, encoding="utf-8")
    opened = await designer.open_document(
        path="spring-fair.svg",
        brief="Make the spring banner an autumn one, in rust and amber. Copy: 'Autumn Harvest Fair', '9–10 October', "
        "'Apple pressing, cider and pie', 'BOOK A BASKET'. Hand back a clean SVG.",
    )
    await designer.describe_document(doc=opened["doc"])
    await designer.batch(
        doc=opened["doc"],
        calls=[
            step("recolor_artwork", mapping=AUTUMN),
            step("set_text", layer="Headline", text="Autumn\nHarvest Fair"),
            step("set_text", layer="Details", text="9–10 October\nApple pressing, cider and pie"),
            step("set_text", layer="Action", text="BOOK A BASKET"),
            step("export", path="autumn-fair.svg", overwrite=True),
        ],
        preview=True,
    )


if __name__ == "__main__":
    run(job)
