"""What a release stored opens whole in every later one."""

import json
import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest
from PIL import Image

from design_tools import manifest
from design_tools.storage.nodes import decoder
from evolution.records import Records
from evolution.rollouts.cases import frozen
from evolution.status import status
from server.journal import Journal
from skill_store.store import SkillStore
from tests.bench import Bench


@pytest.fixture(params=sorted(Path(__file__).parents[1].glob("fixtures/home-*.zip")), ids=lambda path: path.stem)
def stored(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path / "home")
    return Bench(tmp_path)


def test_every_revision_opens_with_nothing_dropped(stored):
    store = stored.engine.store
    assert len(store.ids()) > 200
    for (body,) in store.db.execute("select body from nodes where length(body)"):
        assert json.loads(msgspec.json.encode(decoder.decode(body))) == json.loads(body)
    for doc in store.ids():
        assert all(store.load(revision).pages for revision in store.history(doc))
        assert stored.preview(doc=doc, max_size=32)


def test_a_document_looks_as_it_did_and_can_be_edited(stored):
    (picture,) = stored.home.glob("*.png")
    stored.doc = picture.stem
    assert np.abs(stored.pixels(width=150) - np.asarray(Image.open(picture).convert("RGBA"))).mean() < 1
    assert stored.undo() and stored.set_text(layer="headline", text="Still editable")
    for name in ("apply_brand_kit", "use_template"):
        assert stored.call(name, **manifest.entries()[name]["example"])


def test_skills_episodes_and_verdicts_are_all_there(stored, request):
    has_duels = request.node.callspec.id != "home-1"
    assert [version.author for version in SkillStore(stored.home).history("poster")] == ["person", "sidecar"]
    assert status(stored.home).items() >= {"episodes": 30 + 32 * has_duels, "passed": 23 + 32 * has_duels}.items()
    proposals = Records(stored.home).proposals()
    assert [proposal.status for proposal in proposals] == ["refused", "shipped"] * (1 + has_duels)
    assert not has_duels or "won 16 of 16" in proposals[-1].outcome
    assert (
        Records(stored.home).replays.pairs(2) and frozen(stored.engine.store, Journal(stored.home).episodes()[0]).canvas
    )
