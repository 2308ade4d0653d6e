"""Last week's chat gave a kit and three rules. A new chat's post for that client obeys them.

A person then nudges it and pins a comment in the studio, and the agent follows.
"""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx2
from client import connect, step

from server.token_file import load_token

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


async def last_week(designer, home):
    for name, ink in (("logo.svg", "#17352b"), ("logo-reversed.svg", "#f8efe0")):
        (designer.folder / name).write_text(LOGO.replace("INK", ink), encoding="utf-8")
    await designer.save_brand_kit(**KIT)
    for rule, check in RULES.items():
        await designer.remember(rule=rule, client="Fernway", check=check)


def in_the_studio(home, folder, doc, revision):
    """The requests that the page sends for a drag and a comment."""
    command = [sys.executable, "-P", "-m", "designer_rsi", "studio", "--workspace", folder, "--port=0", "--no-browser"]
    with subprocess.Popen(
        command, env=os.environ | {"DESIGNER_RSI_HOME": home}, stdout=subprocess.PIPE, text=True
    ) as studio:
        try:
            address = re.search(r"http://[^/]+", studio.stdout.readline())[0] + f"/api/documents/{doc}/"
            headers = {"Authorization": f"Bearer {load_token(Path(home))}"}
            with httpx2.Client(base_url=address, headers=headers, timeout=60, trust_env=False) as page:
                drag = {"calls": [step("move_layer", layer="notes", dy=10)], "seen": revision}
                page.post("edits", json=drag).raise_for_status()
                page.post("comments", json={"comment": "Make this honey", "layers": "date"}).raise_for_status()
        finally:
            studio.terminate()


async def today(designer, home):
    started = await designer.create_document(brief=BRIEF, width=1080, height=1350, margins=72)
    print(started["client"], list(started["rules"].values()), sep=": ")
    calls = [step("draw", svg=POST, name="post"), step("place_logo", at="top left", width=300), step("check_design")]
    drawn = await designer.batch(doc=started["doc"], calls=calls, preview=True)
    print(drawn["results"]["1 place_logo"], drawn["results"]["2 check_design"])
    in_the_studio(home, designer.folder, started["doc"], drawn["revision"])
    news = (await designer.preview(doc=started["doc"]))["from_the_user"]
    print(news["changed"], news["comments"])
    calls = [
        step("format_text", layer="date", color="honey"),
        step("resolve_comment", comment=news["comments"][0]["comment"], reply="The date is now honey."),
        step("export", path="winter-blend.png", overwrite=True),
    ]
    await designer.batch(doc=started["doc"], calls=calls)


async def main():
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "out").absolute()
    with tempfile.TemporaryDirectory() as home:
        for chat in (last_week, today):
            async with connect(folder, home) as designer:
                await chat(designer, home)
    print(f"{designer.calls} calls, {designer.characters:,} characters of replies; see {folder}")


if __name__ == "__main__":
    asyncio.run(main())
