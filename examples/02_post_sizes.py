"""The coffee post as a story, 1200x628, 300x250 and 728x90, and a change of copy that reaches all five."""

import importlib

from client import run, step

SIZES = ["instagram-story", "1200x628", "300x250", "728x90"]


async def job(designer):
    await importlib.import_module("01_coffee_post").job(designer)
    doc = (await designer.list_documents())["documents"][0]["doc"]
    designer.calls = designer.characters = 0  # the job starts from the finished post

    print(await designer.adapt_to_sizes(doc=doc, sizes=SIZES))
    changed = await designer.batch(
        doc=doc,
        calls=[
            step("set_text", layer="headline", text="Meet the\nfirst harvest"),
            step("set_text", layer="date", text="Sunday 22 March"),
            step("check_design"),
        ],
        preview=True,
    )
    print(*changed["results"].values())
    await designer.export_all(doc=doc, folder="coffee-sizes", formats=["png"], overwrite=True)


if __name__ == "__main__":
    run(job)
