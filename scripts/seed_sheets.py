"""Runs seeds' worked examples, prints what is wrong with each, and draws them on contact sheets.

python -m scripts.seed_sheets FOLDER [NAME...]
"""

import asyncio
import io
import sys
import tempfile
from pathlib import Path

from PIL import Image

from design_tools.errors import DesignError
from design_tools.render.previews import contact_sheet
from server.examples import run_example, text_problems
from server.workers import Workers
from skill_store.errors import SkillError
from skill_store.lint import tokens_in
from skill_store.store import SEEDS, read_skill

TO_A_SHEET = 9


async def main(out, names):
    out.mkdir(parents=True, exist_ok=True)
    pictures = []
    with Workers() as workers:
        for name in names or sorted(path.name for path in SEEDS.iterdir()):
            try:
                skill = read_skill(SEEDS / name / "SKILL.md")
                print(name, tokens_in(skill.body), "tokens", *text_problems(skill), sep=" | ")
                with tempfile.TemporaryDirectory() as folder:
                    outcome = await run_example(skill, workers, Path(folder))
            except (DesignError, SkillError) as error:
                print(f"  {name} FAILED: {error}")
                continue
            for finding in outcome.data["findings"]:
                print("  {severity} {rule} in {layer}: {message}".format(**finding))
            (out / f"{name}.jpg").write_bytes(outcome.pictures[-1])
            pictures.append((name, Image.open(io.BytesIO(outcome.pictures[-1]))))
    for start in range(0, len(pictures), TO_A_SHEET):
        contact_sheet(pictures[start : start + TO_A_SHEET]).save(out / f"sheet-{start // TO_A_SHEET + 1}.png")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), sys.argv[2:]))
