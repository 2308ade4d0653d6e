"""A logo from booleans and outlined type, with mono and reversed versions and favicons."""

from client import run, step

BRIEF = (
    "A logo for Northwake, a sea swimming club: the sun rising over two waves, with the name and "
    "'Sea Swimming Club'. In colour, one-colour and reversed, with favicons."
)
DISC = {"x": 0, "y": 0, "width": 280, "height": 280}
WAVE = {"x": -70, "width": 420, "height": 200, "cycles": 3, "swing": 26, "fill": "black"}


def band(name, fill, top, bottom):
    """The slice of the disc that lies between two waves."""
    steps = [step("add_ellipse", name=name, parent="mark", fill=fill, **DISC)]
    for tool, y in (("intersect_shapes", top), ("subtract_shapes", bottom)):
        if y:
            steps += [step("add_wave", name="wave", parent="mark", y=y, **WAVE), step(tool, layers=[name, "wave"])]
    return steps


def version(name, ground, **colors):
    return [
        step("duplicate_page", page="colour", name=name),
        step("set_background", fill=ground, pages=[name]),
        step("recolor_artwork", layers=[f"{name}/logo"], **colors),
        step("rename_layer", layer=f"{name}/logo", name=f"logo-{name}"),  # its files are named after it
    ]


async def job(designer):
    doc = (await designer.create_document(brief=BRIEF, title="Northwake", width=1400, height=600))["doc"]
    await designer.batch(
        doc=doc,
        calls=[
            step("define_swatch", name="deep", color="#0f2f4a"),
            step("define_swatch", name="sea", color="#1c8c9e"),
            step("define_swatch", name="sun", color="#f5873b"),
            step("rename_page", page=1, name="colour"),
            step("add_frame", name="logo", direction="row", spacing=56, align="center", at="center", role="logo"),
            step("add_frame", name="mark", parent="logo", direction="free", width=280, height=280),
            *band("sunrise", "sun", None, 118),
            *band("swell", "sea", 134, 178),
            *band("depths", "deep", 194, None),
            step("round_corners", layer="sunrise", radius=4),
            step("round_corners", layer="swell", radius=4),
            step("round_corners", layer="depths", radius=4),
            step("add_frame", name="words", parent="logo", spacing=4, align="center"),
            step(
                "add_text",
                name="name",
                text="Northwake",
                parent="words",
                font="Fraunces",
                size=148,
                weight=600,
                line_height=1,
                letter_spacing=-0.02,
                color="deep",
            ),
            step(
                "add_text",
                name="descriptor",
                text="SEA SWIMMING CLUB",
                parent="words",
                font="DM Sans",
                size=45,
                weight=600,
                letter_spacing=0.425,
                color="deep",
            ),
            step("set_font_axes", layer="name", axes={"opsz": 48}),  # sturdier hairlines, for small uses
            step("text_to_outlines", layer="name"),
            step("text_to_outlines", layer="descriptor"),
        ],
    )
    await designer.batch(
        doc=doc,
        calls=[
            *version("reversed", "deep", mapping={"deep": "white", "sea": "#5cc8d7"}),
            *version("mono-white", "black", colors=["white"]),
            *version("mono", "white", colors=["black"]),
            step("add_page", name="icon", size="280x280", background="none"),
            step("duplicate_layer", layer="colour/mark", page="icon"),
            step("move_layer", layer="icon/mark", x=0, y=0),
            step("check_design"),
            step("preview_contact_sheet"),
        ],
    )
    formats = ["svg", "png", "pdf"]
    await designer.export_all(
        doc=doc, folder="logo", layers=["logo*"], formats=formats, name="northwake", overwrite=True
    )
    await designer.export_icon_set(doc=doc, folder="favicons", page="icon", background="white", overwrite=True)


if __name__ == "__main__":
    run(job)
