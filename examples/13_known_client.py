"""Last week's chat gave a kit and three rules. A new chat's post for that client obeys them."""

import asyncio
import sys
import tempfile
from pathlib import Path

from client import connect, step

LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 64">
  <path d="M4 60 C4 24 24 4 60 4 C60 40 40 60 4 60 Z" fill="#e4572e"/>
  <path d="M14 50 L44 20 M24 40 V27 M24 40 H37" stroke="#f8efe0" stroke-width="3.5" stroke-linecap="round"/>
  <text x="76" y="48" font-family="Fraunces" font-weight="700" font-size="50" fill="INK">Fernway</text>
</svg>"""
KIT = {
    "name": "Fernway Coffee",
    "colors": {"pine": "#17352b", "moss": "#2c5745", "ember": "#e4572e", "honey": "#f2b544", "cream": "#f8efe0"},
    "heading_font": "Fraunces",
    "body_font": "DM Sans",
    "logo": "logo.svg",
    "logo_reversed": "logo-reversed.svg",
}
RULES = {
    "Never centre our headlines": {"align": ["left"], "only": "headlines"},
    "Flat colour only, no gradients": {"no_gradients": True},
    "The logo goes top left, at least a quarter of the width": {"logo_corner": "top left", "logo_min_width": "25%"},
}
BRIEF = (
    "An Instagram post for Fernway: 'Winter blend is back', 'Cocoa, fig and orange peel', 'In store from 3 November'"
)
POST = """<svg viewBox="0 0 1080 1350">
  <rect id="ground" width="1080" height="1350" fill="var(--pine)"/>
  <g id="cup">
    <circle cx="790" cy="1080" r="430" fill="var(--moss)"/>
    <rect x="790" y="1036" width="400" height="88" rx="44" fill="var(--cream)" transform="rotate(-48 790 1080)"/>
    <circle cx="790" cy="1080" r="300" fill="var(--cream)"/>
    <circle cx="790" cy="1080" r="252" fill="var(--ember)"/>
    <path d="M660 1210 C660 1040 750 950 920 950 C920 1120 830 1210 660 1210 Z" fill="var(--cream)"/>
    <path d="M700 1170 L860 1010 M748 1122 V1056 M748 1122 H814 M804 1066 V1012 M804 1066 H858" fill="none"
          stroke="var(--ember)" stroke-width="12" stroke-linecap="round"/>
  </g>
  <text id="headline" x="72" y="372" inline-size="940" line-height="0.98" font-family="Fraunces" font-weight="700"
        font-size="130" fill="var(--cream)">Winter blend<br/>is back</text>
  <text id="notes" x="72" y="590" font-size="48" fill="var(--honey)">Cocoa, fig and orange peel</text>
  <text id="date" x="72" y="1222" inline-size="320" line-height="1.2" font-size="42" font-weight="700"
        fill="var(--cream)">In store from<br/>3 November</text>
</svg>"""


async def last_week(designer):
    for name, ink in (("logo.svg", "#17352b"), ("logo-reversed.svg", "#f8efe0")):
        (designer.folder / name).write_text(LOGO.replace("INK", ink), encoding="utf-8")
    await designer.save_brand_kit(**KIT)
    for rule, check in RULES.items():
        await designer.remember(rule=rule, client="Fernway", check=check)


async def today(designer):
    started = await designer.create_document(brief=BRIEF, width=1080, height=1350, margins=72)
    print(started["client"], list(started["rules"].values()), sep=": ")
    calls = [step("draw", svg=POST, name="post"), step("place_logo", at="top left", width=300), step("check_design")]
    drawn = await designer.batch(doc=started["doc"], calls=calls, preview=True)
    print(drawn["results"]["1 place_logo"], drawn["results"]["2 check_design"])
    await designer.export(doc=started["doc"], path="winter-blend.png", overwrite=True)


async def main():
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "out").absolute()
    with tempfile.TemporaryDirectory() as home:
        for chat in (last_week, today):
            async with connect(folder, home) as designer:
                await chat(designer)
    print(f"{designer.calls} calls, {designer.characters:,} characters of replies; see {folder}")


if __name__ == "__main__":
    asyncio.run(main())
