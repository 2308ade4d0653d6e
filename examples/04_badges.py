"""Conference badges from a spreadsheet's CSV, each with its own QR code, imposed on A4 with crop marks."""

from client import run, step

BRIEF = """Name badges, 90 x 55 mm, for Northlight Forum 2027, from guests.csv: name, organisation, role and a ticket
QR code. Impose them on A4 with crop marks, as a press-ready PDF."""

# As a European spreadsheet saves it: a byte-order mark, a title, semicolons and an empty row.
GUESTS = """\ufeffNorthlight Forum guest list;;;
;;;
Name;Organisation;Role ;Ticket
Zoë Ångström-Núñez;Fjord & Fell Studio;Speaker;0007
Maximiliana Wilhelmina Featherstonehaugh-Cholmondeley;Institute for Coastal Infrastructure Research;Delegate;0012
Bo Lind;Paper Kite;Host;0019
Łucja Wiśniewska;Tidewater Maps;Delegate;0023
Nguyễn Thị Ánh;Lantern Works;Speaker;0031
Tomás Ó Briain;Greyfriars Type;Press;0044
Amara Okonkwo-Hale;Slow River Energy;Delegate;0058
Ingrid Sæther;Northlight;Crew;0060
"""
SANS = {"font": "Space Grotesk"}
CAPITALS = {"size": "8pt", "weight": 700, "case": "upper", "letter_spacing": "0.14em", **SANS}


async def job(designer):
    (designer.folder / "guests.csv").write_text(GUESTS, encoding="utf-8")
    page = {"preset": "name-badge", "bleed": "3mm", "margins": "5mm"}
    doc = (await designer.create_document(brief=BRIEF, title="Northlight Forum badges", **page))["doc"]
    await designer.batch(
        doc=doc,
        calls=[
            step("define_swatch", name="Night", color="cmyk(100, 85, 25, 35)"),
            step("define_swatch", name="Aurora", color="cmyk(55, 0, 45, 0)"),
            step("add_rectangle", name="band", x=0, y=0, width="100%", height="13mm", fill="Night", bleed=True),
            step("add_rectangle", name="glow", x=0, y="13mm", width="100%", height="1mm", fill="Aurora", bleed=True),
            step(
                "add_frame",
                name="top",
                x="5mm",
                y="4.5mm",
                width="80mm",
                direction="row",
                spacing="2mm",
                align="center",
            ),
            step("add_icon", parent="top", icon="sparkle", size="4.5mm", color="Aurora"),
            step(
                "add_text",
                parent="top",
                text="Northlight Forum",
                width="fill",
                size="11pt",
                weight=600,
                color="white",
                **SANS,
            ),
            step("add_text", parent="top", text="2027", size="11pt", color="Aurora", **SANS),
            step("add_frame", name="guest", x="5mm", y="18.5mm", width="80mm", spacing="1.2mm"),
            step(
                "add_text",
                name="name",
                parent="guest",
                text="{{Name}}",
                width="fill",
                size="21pt",
                weight=700,
                line_height=1.08,
                color="Night",
                **SANS,
            ),
            step("add_text", name="firm", parent="guest", text="{{Organisation}}", width="60mm", size="10pt", **SANS),
            step("add_frame", name="pill", at="bottom left", fill="Aurora", radius="3mm", padding="1.2mm 3mm"),
            step("add_text", name="role", parent="pill", text="{{Role}}", **CAPITALS),
            step("add_qr_code", name="ticket", data="NLF27-{{Ticket}}", width="16mm", at="bottom right"),
        ],
    )
    sheets = await designer.merge_data(doc=doc, path="guests.csv", sheet="a4")
    print(sheets)
    export = step("export", path="badges.pdf", profile="print", overwrite=True)
    print(await designer.batch(doc=sheets["doc"], calls=[step("preflight"), export], preview=True))


if __name__ == "__main__":
    run(job)
