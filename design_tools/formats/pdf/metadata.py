"""What a PDF says about itself, including all that PDF/X-4 asks of its catalogue."""

import re
import uuid
from datetime import UTC, datetime
from html import escape
from typing import Any

from design_tools.document.document import Document
from design_tools.document.press import Press
from design_tools.formats.pdf.objects import PdfFile, Raw, string

PRODUCER, STANDARD = "designer-rsi", "PDF/X-4"
NAMESPACES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "xmpMM": "http://ns.adobe.com/xap/1.0/mm/",
    "pdf": "http://ns.adobe.com/pdf/1.3/",
    "pdfxid": "http://www.npes.org/pdfx/ns/id/",
    "pdfuaid": "http://www.aiim.org/pdfua/ns/id/",
}


def describe(
    file: PdfFile, doc: Document, press: Press | None, heading: str, is_accessible: bool
) -> tuple[dict[str, Any], Raw]:
    """The catalogue's entries, and the information dictionary, which agrees with the XMP."""
    title, author, subject, keywords = (
        re.sub(r"[\x00-\x20\ud800-\udfff\ufffe\uffff]+", " ", text).strip()
        for text in (doc.title.strip() or heading, doc.author, doc.subject, ", ".join(doc.keywords))
    )
    title, now = title or "Untitled", datetime.now(UTC).replace(microsecond=0)
    properties = {
        "dc:format": "application/pdf",
        **{
            name: text and f'<rdf:Alt><rdf:li xml:lang="x-default">{escape(text)}</rdf:li></rdf:Alt>'
            for name, text in (("dc:title", title), ("dc:description", subject))
        },
        "pdf:Keywords": escape(keywords),
        "dc:creator": author and f"<rdf:Seq><rdf:li>{escape(author)}</rdf:li></rdf:Seq>",
        **dict.fromkeys(("xmp:CreateDate", "xmp:ModifyDate", "xmp:MetadataDate"), now.isoformat()),
        **dict.fromkeys(("xmp:CreatorTool", "pdf:Producer"), PRODUCER),
        **{name: f"uuid:{uuid.uuid4()}" for name in ("xmpMM:DocumentID", "xmpMM:InstanceID")},
        "xmpMM:VersionID": "1",
        "xmpMM:RenditionClass": "default",
        "pdf:Trapped": "False",
        "pdfxid:GTS_PDFXVersion": STANDARD if press else "",
        "pdfuaid:part": "1" if is_accessible else "",
    }
    date = f"D:{now:%Y%m%d%H%M%S}+00'00'"
    facts = {
        "Title": title,
        "Author": author,
        "Subject": subject,
        "Keywords": keywords,
        "Creator": PRODUCER,
        "Producer": PRODUCER,
    }
    facts |= {"CreationDate": date, "ModDate": date, "GTS_PDFXVersion": STANDARD if press else ""}
    catalog: dict[str, Any] = {"Metadata": file.add({"Type": "Metadata", "Subtype": "XML"}, packet(properties))}
    if press:
        catalog["OutputIntents"] = [output_intent(file, press)]
    return catalog, file.add({key: string(text) for key, text in facts.items() if text} | {"Trapped": "False"})


def packet(properties: dict[str, str]) -> bytes:
    namespaces = "".join(f' xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
    body = "".join(f"<{name}>{value}</{name}>\n" for name, value in properties.items() if value)
    return (
        '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>\n<x:xmpmeta xmlns:x="adobe:ns:meta/">\n'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">\n'
        f'<rdf:Description rdf:about=""{namespaces}>\n{body}</rdf:Description>\n'
        '</rdf:RDF>\n</x:xmpmeta>\n<?xpacket end="w"?>'
    ).encode()


def output_intent(file: PdfFile, press: Press) -> dict[str, Any]:
    return {
        "Type": "OutputIntent",
        "S": "GTS_PDFX",
        "OutputConditionIdentifier": string(press.condition),
        "RegistryName": None if press.condition == "Custom" else string("http://www.color.org"),
        "Info": string(press.name),
        "DestOutputProfile": file.stream({"N": 4}, press.icc),
    }
