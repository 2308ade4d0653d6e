"""What the agent and the sidecar learn of hand edits and comments."""

import pytest

from design_tools.document import tree
from design_tools.errors import DesignError
from design_tools.storage.store import Store
from evolution.grading.authorship import agents_design
from evolution.grading.word import is_content, remarks
from server.handwork import Handwork
from server.journal import Journal

SVG = """<svg viewBox="0 0 400 300"><g id="logo"><circle id="dot" cx="50" cy="50" r="20" fill="#ff0000"/>
<rect id="bar" x="30" y="80" width="40" height="10"/></g><rect id="rule" x="0" y="200" width="90" height="4"/>
<text id="title" x="100" y="150" font-size="30">Opne day</text></svg>"""
DRAW = {"svg": SVG, "name": "post", "look": False}


@pytest.fixture
def doc(agent):
    return agent.new(("draw", DRAW))


@pytest.fixture
def by_hand(studio, doc):
    def edit(tool, seen=None, **args):
        body = {"calls": [{"tool": tool, "args": args}], "seen": seen or Store(studio.home).head(doc).number}
        return studio.http.post(f"/api/documents/{doc}/edits", json=body).json()

    return edit


def pin(studio, doc, comment, **where):
    return studio.http.post(f"/api/documents/{doc}/comments", json={"comment": comment, **where}).json()


def test_the_next_reply_says_the_net_change_once(agent, doc, by_hand):
    for _ in range(3):
        by_hand("move_layer", layer="logo", dx=10)
    by_hand("delete_layers", layers=["rule"])
    by_hand("undo")
    by_hand("set_text", layer="title", text="Open day")
    assert agent("list_history", doc=doc)["from_the_user"]["changed"] == [
        "'logo': moved 30 px right, now at [60, 30, 40, 60]",
        "'title': retyped from 'Opne day' to 'Open day'",
    ]
    assert "from_the_user" not in agent("list_history", doc=doc)
    by_hand("scale_layer", layer="logo", factor=2)
    by_hand("replace_color", old="#ff0000", new="#0000ff")
    by_hand("reorder_layer", layer="title", to="back")
    by_hand("delete_layers", layers=["rule"])
    with pytest.raises(DesignError, match="no layer 'rule'") as error:
        agent("move_layer", doc=doc, layer="rule", dx=1)
    said = ["'logo': resized from [60, 30, 40, 60] to [40, 0, 80, 120]", "'dot': colour from #ff0000 to #0000ff"]
    assert all(line in str(error.value) for line in [*said, "'rule': deleted", "'title': restacked below 'logo'"])


@pytest.mark.parametrize(
    ("tool", "args"),
    [("undo", {}), ("draw", DRAW), ("draw", DRAW | {"patch": True, "svg": '<circle id="dot" r="9"/>'})],
)
def test_the_agent_cannot_erase_an_edit_that_it_has_not_heard_of(studio, agent, doc, by_hand, tool, args):
    revision = by_hand("move_layer", layer="logo", dx=10)["revision"]
    with pytest.raises(DesignError, match=r"(?s)moved 10 px right.*nothing was applied$"):
        agent("batch", doc=doc, calls=[{"tool": tool, "args": args}])
    assert agent(tool, doc=doc, **args)["revision"] == revision + 1


def test_edits_from_both_sides_add_up_and_undo_takes_back_only_what_was_seen(agent, doc, by_hand):
    by_hand("move_layer", layer="logo", dx=10)
    agent("draw", doc=doc, **DRAW | {"patch": True, "svg": '<rect id="rule" width="9" height="9"/>'})
    assert "has just changed" in by_hand("undo", seen=3)["error"]
    by_hand("move_layer", seen=3, layer="logo", dx=10)
    assert agent("move_layer", doc=doc, layer="logo", dy=5)["boxes"]["logo"] == [50, 35, 40, 60]
    assert list(by_hand("export", path="out.png")) == ["error"]
    agent("lock_layer", doc=doc, layer="logo")
    assert "locked" in by_hand("delete_layers", layers=["dot"])["error"]


def test_open_comments_reach_each_new_chat_until_they_are_done(studio, agent, doc):
    assert pin(studio, doc, "  ") == {"error": "write the comment first"}
    assert [pin(studio, doc, letter * 3000, spot=[5, 6])["number"] for letter in "ab"] == [1, 2]
    first, second, third = (agent("list_history", doc=doc).get("from_the_user") for _ in range(3))
    assert (first["more_comments"], second["comments"][0]["comment"], third) == (1, 2, None)
    with pytest.raises(DesignError, match="no comment 7; those open are: 1, 2"):
        agent("resolve_comment", doc=doc, comment=7)
    done = {"tool": "resolve_comment", "args": {"comment": 1}}
    with pytest.raises(DesignError):
        agent("batch", doc=doc, calls=[done, {"tool": "move_layer", "args": {"layer": "none"}}])
    assert not Handwork(Journal(studio.home)).comment(doc, 1).done
    agent("batch", doc=doc, calls=[done])
    news = agent("start_revision", doc=doc, brief="Go on")["from_the_user"]
    assert news["comments"] == [{"comment": 2, "says": "b" * 3000, "at": [5, 6]}]


def test_they_are_the_users_word_and_no_part_of_the_graded_design(studio, agent, doc, by_hand):
    journal, store = Journal(studio.home), Store(studio.home)
    episode = journal.episode_of(doc)
    by_hand("move_layer", layer="logo", dx=10)
    by_hand("undo")
    assert journal.words([episode]) == {episode: []}
    by_hand("set_text", layer="title", text="Open day")
    by_hand("delete_layers", layers=["rule"])
    pin(studio, doc, "Bolder", layers="title")
    studio.http.post(f"/api/documents/{doc}/comments/{pin(studio, doc, 'Oops')['number']}", json={"choice": "delete"})
    agent("format_text", doc=doc, layer="title", weight=700)
    by_hand("move_layer", layer="dot", dy=-4)
    (logged,), words = journal.with_ids([episode]), journal.words([episode])[episode]
    assert [(one.kind, one.words) for one in remarks(logged, words)] == [
        ("changed by hand", "'rule': deleted; 'title': retyped from 'Opne day' to 'Open day'"),
        ("change request", "On 'title': Bolder"),
        ("changed by hand", "'dot': moved 4 px up, now at [30, 26, 40, 40]"),
    ]
    assert not is_content(logged, words)
    graded, drawn = agents_design(store, journal, logged), store.load(store.revision(doc, 2))
    title = tree.find(graded, "title").layer
    assert (title.text, title.style.weight) == ("Opne day", 700)
    assert tree.find(graded, "post").layer.children[:2] == tree.find(drawn, "post").layer.children[:2]
    journal.erase([episode])
    assert Handwork(journal).comments(doc) == Handwork(journal).edits("doc = ?", doc) == []
