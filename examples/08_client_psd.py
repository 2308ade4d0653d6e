"""A client's PSD: a new headline and a new photo, handed back as a layered PSD."""

from client import connect, run, step
from PIL import Image
from skimage import data as photos

BRIEF = """Update our weekend poster. The headline becomes "Flat whites till midnight", and the photo becomes
espresso.jpg. Change nothing else, and send back a layered PSD."""
SANS, CREAM, AMBER = {"font": "Poppins", "parent": "Copy"}, "#fbf3e4", "#f2b544"
ORIGINAL = [
    step("place_image", name="Photo", path="cat.jpg", x=0, y=0, width=1200, height=900),
    step("add_rectangle", name="Fade", x=0, y=560, width=1200, height=342, fill="linear-gradient(#24140d00, #24140d)"),
    step("add_frame", name="Copy", x=0, y=0, width=1200, height=1500),
    step(
        "add_text",
        name="Kicker",
        text="Every Friday and Saturday",
        x=90,
        y=880,
        size=30,
        weight=600,
        case="upper",
        letter_spacing=0.16,
        color=AMBER,
        **SANS,
    ),
    step(
        "add_text",
        name="Headline",
        text="Sunday naps with the cats",
        x=90,
        y=940,
        width=860,
        size=140,
        line_height=1,
        font="DM Serif Display",
        color=CREAM,
        parent="Copy",
    ),
    step("add_drop_shadow", layer="Headline", dy=6, blur=10, color="#0008"),
    step(
        "add_text",
        name="Address",
        text="Tabby & Tamper\n14 Lantern Yard",
        x=90,
        y=1310,
        size=34,
        line_height=1.4,
        color=CREAM,
        **SANS,
    ),
    step(
        "add_button",
        name="Button",
        text="Book a table",
        x=790,
        y=1316,
        size=34,
        fill=AMBER,
        color="#24140d",
        font="Poppins",
    ),
]


async def clients_files(folder):
    """Stands in for the client, in a session of its own."""
    for name, photo in (("cat.jpg", photos.chelsea()), ("espresso.jpg", photos.coffee())):
        Image.fromarray(photo).resize((1500, 1000), Image.Resampling.LANCZOS).save(folder / name, quality=92)
    async with connect(folder) as client:
        doc = (await client.create_document(brief="A poster", width=1200, height=1500, background="#24140d"))["doc"]
        await client.batch(doc=doc, calls=ORIGINAL)
        await client.export(doc=doc, path="poster.psd", overwrite=True)


async def job(designer):
    await clients_files(designer.folder)
    opened = await designer.open_document(path="poster.psd", brief=BRIEF)
    print([layer["name"] for layer in opened["layers"]], opened.get("flattened", "nothing flattened"))
    changes = [
        step("set_text", layer="Headline", text="Flat whites till midnight"),
        step("replace_image", layer="Photo", path="espresso.jpg"),
        step("check_design"),
    ]
    edited = await designer.batch(doc=opened["doc"], calls=changes, preview=True)
    print(list(edited["results"].values())[-1], edited.get("notes", ""))
    await designer.export(doc=opened["doc"], path="poster-revised.psd", overwrite=True)


if __name__ == "__main__":
    run(job)
