"""Three unlike directions for one logo on one sheet; the client's pick is carried on."""

from client import run, step

BRIEF = (
    "Three logo concepts to choose from, for a bakery that works through the night: "
    '"Night Oven", "Bread by dawn". Put them on one sheet.'
)
CRESCENT = """<svg viewBox="0 0 1200 1000">
<rect id="ground" width="1200" height="1000" fill="#141c3a"/>
<g id="logo" data-role="logo">
  <g id="mark" transform="translate(600 360) rotate(-38)" fill="#f3b44a" stroke="#141c3a" stroke-width="13"
     stroke-linejoin="round">
    <path id="tip" d="M-178-6C-212 34-206 104-164 148C-150 160-136 152-138 136C-140 104-128 78-104 56Z"/>
    <use href="#tip" transform="scale(-1 1)"/>
    <path id="fold" d="M-70-106C-130-104-180-62-192-6C-172 34-140 60-104 70C-86 48-62 36-38 32Z"/>
    <use href="#fold" transform="scale(-1 1)"/>
    <path d="M-82-114C-40-146 40-146 82-114C84-60 68-6 42 40C16 30-16 30-42 40C-68-6-84-60-82-114Z"/>
  </g>
  <path id="star" d="M700 410q6 38 44 44q-38 6-44 44q-6-38-44-44q38-6 44-44Z" fill="#fbf1dc"/>
  <text id="name" x="600" y="735" text-anchor="middle" font-family="Fraunces" font-weight="600" font-size="136"
        fill="#fbf1dc">Night Oven</text>
  <text id="line" x="600" y="822" text-anchor="middle" font-family="DM Sans" font-size="42" letter-spacing="5"
        fill="#f3b44a">Bread by dawn</text>
</g></svg>"""
HEARTH = """<svg viewBox="0 0 1200 1000">
<rect id="ground" width="1200" height="1000" fill="#f6efe6"/>
<g id="logo" data-role="logo" transform="translate(-25 -30)">
  <path id="arch" d="M215 680V500a180 180 0 0 1 360 0V680Z" fill="#1c1715"/>
  <path id="fire" d="M395 410C410 480 490 520 490 600C490 640 470 666 448 680H342C318 664 300 638 300 602C300 566
        320 540 342 520C346 544 354 556 366 562C360 510 368 452 395 410Z" fill="#ee4423"/>
  <text id="name" x="625" y="490" font-family="Anton" font-size="196" line-height="0.97" inline-size="480"
        fill="#1c1715">NIGHT<br/>OVEN</text>
  <text id="line" x="628" y="752" font-family="Work Sans" font-weight="600" font-size="46"
        fill="#c5300f">Bread by dawn</text>
</g></svg>"""
RAYS = "".join(f'<path d="M0-148V-196" transform="rotate({angle})"/>' for angle in range(-72, 73, 24))
SUNRISE = f"""<svg viewBox="0 0 1200 1000">
<defs><path id="over" d="M344 500a256 256 0 0 1 512 0"/><path id="under" d="M274 500a326 326 0 0 0 652 0"/></defs>
<rect id="ground" width="1200" height="1000" fill="#f7c6c0"/>
<g id="logo" data-role="logo">
  <circle id="seal" cx="600" cy="500" r="385" fill="#0f5a4a"/>
  <g id="rays" transform="translate(600 570)" stroke="#f7c6c0" stroke-width="14" stroke-linecap="round">{RAYS}</g>
  <path id="loaf" d="M470 610C440 520 510 445 600 445S760 520 730 610Z" fill="#fffaf2"/>
  <path id="scores" d="M535 545l30-48M585 550l32-56M638 550l28-48" stroke="#0f5a4a" stroke-width="14"
        stroke-linecap="round"/>
  <path id="horizon" d="M410 642H790" stroke="#f7c6c0" stroke-width="14" stroke-linecap="round"/>
  <text id="name" font-family="Pacifico" font-size="98" fill="#fffaf2" text-anchor="middle"><textPath href="#over"
        startOffset="50%">Night Oven</textPath></text>
  <text id="line" font-family="Nunito" font-weight="700" font-size="56" letter-spacing="7" fill="#f7c6c0"
        text-anchor="middle"><textPath href="#under" startOffset="50%">Bread by dawn</textPath></text>
</g></svg>"""
DIRECTIONS = [
    ("Crescent", "A croissant is the moon that the bakers work under. Quiet, warm and a little grand.", CRESCENT),
    ("Hearth", "The oven’s mouth is the one light on in the street. Blunt enough for a van or a flour sack.", HEARTH),
    ("Sunrise", "A loaf comes up like the sun, in a friendly seal to stamp on every paper bag.", SUNRISE),
]


async def job(designer):
    doc = (await designer.create_document(brief=BRIEF, title="Night Oven", width=1200, height=1000))["doc"]
    calls = []
    for name, idea, svg in DIRECTIONS:
        calls += [step("add_direction", name=name, idea=idea), step("draw", page=name, name="art", svg=svg)]
    reply = await designer.batch(doc=doc, calls=[*calls, step("compare_directions")])
    assert reply["results"]["6 compare_directions"]["too_alike"] == []
    sheets = [step("export_directions", path=f"directions.{kind}", overwrite=True) for kind in ("pdf", "png")]
    await designer.batch(doc=doc, calls=sheets)

    # The client: "We'll go with B. Send it as logo files, also for dark grounds."
    await designer.batch(
        doc=doc,
        calls=[
            step("pick_direction", name="B", comment="It will read from across the street"),
            step("duplicate_page", page="Hearth", name="reversed"),
            step("recolor_artwork", layers=["reversed/art"], mapping={"#1c1715": "#f6efe6", "#f6efe6": "#1c1715"}),
            step("format_text", layer="reversed/line", color="#ff7a5c"),
            step("rename_layer", layer="reversed/logo", name="logo-reversed"),
            step("export_all", folder="logo", layers=["logo*"], formats=["svg", "png", "pdf"], overwrite=True),
            step("check_design"),
        ],
        preview=True,
    )


if __name__ == "__main__":
    run(job)
