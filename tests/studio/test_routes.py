import io
import subprocess
import sys
import zipfile

import httpx2
import pytest
from PIL import Image
from pypdf import PdfReader

from design_tools.manifest import entries
from evolution.records import Records
from server.journal import Journal

RED, BLUE = (200, 30, 20), (20, 40, 200)
TWO_PAGES = ("set_background", {"fill": f"rgb{RED}"}), ("add_page", {"name": "back", "background": f"rgb{BLUE}"})


def get(studio, path, **query):
    response = studio.http.get(f"/api/{path}", params=query)
    assert response.status_code == 200, response.text
    return response.json() if "json" in response.headers["content-type"] else response.content


def middle(picture):
    image = Image.open(io.BytesIO(picture)).convert("RGB")
    return pytest.approx(image.getpixel((image.width // 2, image.height // 2)), abs=3)


def test_the_studio_loads_neither_skia_nor_a_model_client(tmp_path):
    script = (
        "import pathlib, sys, designer_rsi.commands.studio\n"
        "from designer_rsi.studio.app import Settings, build_studio\n"
        "folder = pathlib.Path(sys.argv[1])\n"
        "build_studio(Settings(folder, (folder,)), folder, None, None)\n"
        "assert not {'skia', 'anthropic'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)


def test_everything_is_behind_the_token_and_the_page_runs_only_its_own_scripts(studio):
    with httpx2.Client(base_url=studio.http.base_url, trust_env=False) as stranger:
        for path in ("/", "/main.js", "/api/documents", "/api/skills", "/files/inbox/a"):
            assert stranger.get(path).status_code == 401
    policy = studio.http.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy and "script-src 'self';" in policy and "unsafe" not in policy
    assert studio.http.get("/%2e%2e/app.py").status_code == 404
    assert not [name for name in entries() if name.startswith("view_")]


def test_each_revision_and_page_has_its_own_picture_until_the_document_is_deleted(studio, agent):
    doc = agent.new(*TWO_PAGES)
    for revision, page, color in (1, 1, (255, 255, 255)), (2, 1, RED), (2, 2, BLUE):
        picture = get(studio, f"documents/{doc}/{revision}/pages/{page}/picture", size=200)
        assert Image.open(io.BytesIO(picture)).size == (200, 150) and color == middle(picture)
    agent("delete_document", doc=doc)
    assert studio.http.get(f"/api/documents/{doc}/2/pages/1/picture?size=200").status_code == 400
    assert get(studio, "documents", search=doc)["total"] == 0


def test_looking_and_downloading_leave_the_log_the_documents_and_the_workspace_as_they_were(studio, agent):
    doc = agent.new(*TWO_PAGES, title="../Q3: plan")

    def state():
        return list(Journal(studio.home).db.iterdump()), get(studio, f"documents/{doc}"), list(studio.work.rglob("*"))

    def download(format, **query):
        return get(studio, f"documents/{doc}/2/download", format=format, name="../Q3: plan", **query)

    before = state()
    for view in ("pages", "tallies", "pages/1/picture", "pages/1/layers", "pages/2/findings"):
        get(studio, f"documents/{doc}/2/{view}")
    for format, kind in {
        "png": "PNG",
        "jpg": "JPEG",
        "webp": "WEBP",
        "tif": "TIFF",
        "ico": "ICO",
        "psd": "PSD",
    }.items():
        file = download(format, page=2)
        assert Image.open(io.BytesIO(file)).format == kind and middle(file) == BLUE
    pages = zipfile.ZipFile(io.BytesIO(download("png")))
    assert {name: middle(pages.read(name)) for name in pages.namelist()} == {
        "Q3-plan-1.png": RED,
        "Q3-plan-2.png": BLUE,
    }
    assert len(PdfReader(io.BytesIO(download("pdf"))).pages) == 2
    assert "/OutputIntents" in PdfReader(io.BytesIO(download("print"))).root_object
    assert b"<svg" in download("svg", page=1)
    assert "ppt/slides/slide2.xml" in zipfile.ZipFile(io.BytesIO(download("pptx"))).namelist()
    assert zipfile.is_zipfile(io.BytesIO(download("package")))
    assert state() == before


def test_layers_are_listed_top_first_and_in_reading_order_within_a_stack(studio, agent):
    doc = agent.new(
        ("add_rectangle", {"name": "ground", "x": 10, "y": 20, "width": 30, "height": 40}),
        ("add_frame", {"name": "stack", "spacing": 4}),
        *(("add_text", {"name": name, "text": name.upper(), "parent": "stack"}) for name in ("first", "Straße")),
    )
    path = f"documents/{doc}/2/pages/1/layers"
    listed = get(studio, path)["items"]
    assert [(one["name"], one["depth"]) for one in listed] == [("stack", 0), ("first", 1), ("Straße", 1), ("ground", 0)]
    assert listed[-1]["box"] == [10, 20, 30, 40]
    assert get(studio, path, offset=1, limit=2) == {"total": 4, "items": listed[1:3]}
    assert get(studio, path, search="STRASSE")["items"] == [listed[2]]


def test_a_verdicts_pictures_are_those_of_its_two_arms(studio):
    ((case, _, before, _, after), *_) = Records(studio.home).replays.pairs(2)
    assert get(studio, "proposals/2/picture", case=case, choice="before") == before
    assert get(studio, "proposals/2/picture", case=case, choice="after") == after != before


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("documents/nope", None),
        ("documents?offset=-1", None),
        ("documents?limit=1e9", None),
        ("documents/DOC?revision=99", None),
        ("documents/DOC/0/pages/1/picture", None),
        ("documents/DOC/1/pages/1/picture?size=100000", None),
        ("documents/DOC/1/download?format=exe", None),
        ("documents/DOC/1/download?format=png&page=9", None),
        ("skills/nope", None),
        ("skills/poster?version=99", None),
        ("proposals/99999999999999999999", None),
        ("proposals?choice=1%20or%201", None),
        ("proposals/2/picture?case=nope&choice=after", None),
        ("proposals/2/decision", b'{"choice": "approve"}'),
        ("skills/nope/pin", b'{"choice": "on"}'),
        ("skills/poster/rollback", b'{"version": 99}'),
        ("skills/poster/rollback", b"[\xff"),
        ("episodes/nope/feedback", b'{"choice": "good"}'),
        ("episodes/EPISODE/feedback", b'{"choice": "undo"}'),
        ("episodes/EPISODE/feedback", b'{"choice": "bad", "comment": "\\ud800"}'),
    ],
)
def test_a_bad_request_gets_one_line_that_says_why(studio, path, body):
    episode, doc = Journal(studio.home).db.execute("select id, doc from episodes order by started").fetchone()
    url = f"/api/{path.replace('DOC', doc).replace('EPISODE', episode)}"
    response = studio.http.request("POST" if body else "GET", url, content=body)
    assert response.status_code == 400 and len(response.json()["error"].splitlines()) == 1
