"""Draws the README's gallery from the seeds' worked examples: `python scripts/gallery.py`."""

import asyncio
import io
import tempfile
from pathlib import Path

from PIL import Image

from server.examples import run_example
from server.workers import Workers
from skill_store.store import SEEDS, read_skill

ROWS = [
    ["event-poster", "social-post", "magazine-cover", "typographic-poster", "product-ad"],
    ["emblem-badge", "book-cover", "illustration-without-photo", "invitation", "hiring-announcement"],
]
WIDTH, GAP = 1800, 14


async def main():
    strips = []
    with Workers() as workers, tempfile.TemporaryDirectory() as folder:
        for row in ROWS:
            made = [await run_example(read_skill(SEEDS / name / "SKILL.md"), workers, Path(folder)) for name in row]
            pictures = [Image.open(io.BytesIO(outcome.pictures[-1])) for outcome in made]
            height = (WIDTH - GAP * (len(row) - 1)) / sum(picture.width / picture.height for picture in pictures)
            strips.append(
                [p.resize((round(p.width * height / p.height), round(height)), Image.LANCZOS) for p in pictures]
            )
    sheet, y = Image.new("RGB", (WIDTH, sum(strip[0].height + GAP for strip in strips) - GAP), "white"), 0
    for strip in strips:
        for index, picture in enumerate(strip):
            sheet.paste(picture, (sum(earlier.width + GAP for earlier in strip[:index]), y))
        y += strip[0].height + GAP
    sheet.save(Path(__file__).parent.parent / "docs/images/gallery.jpg", quality=86, subsampling=0, optimize=True)


if __name__ == "__main__":
    asyncio.run(main())
