import io
import json

import pytest
from click.testing import CliRunner
from PIL import Image

from design_tools.errors import DesignError
from designer_rsi.cli import main

GRADIENT = {"tool": "set_background", "args": {"fill": "linear-gradient(#fff, #eee)"}}
CHECK = {"tool": "check_design"}


def rules(reply):
    return list(reply.get("rules", {}).values())


def broken(findings):
    return [one["rule"] for one in findings["findings"] if one["rule"].startswith("rule-")]


@pytest.fixture
def agency(chat):
    chat("remember", rule="Set prices in bold")
    chat("remember", rule="No gradients", client="Fernway Coffee", check={"no_gradients": True})
    chat("remember", rule="Pastels only", client="Fernway Dental")
    return chat


def test_each_brief_gets_the_users_rules_and_only_its_own_clients(agency, brief):
    assert rules(brief("A poster for Fernway Coffee")) == ["Set prices in bold", "No gradients"]
    assert rules(brief("A poster", client="fernway dental")) == ["Set prices in bold", "Pastels only"]
    assert rules(brief("A poster for Fernway Coffee", client="none")) == ["Set prices in bold"]
    assert rules(brief("A poster for Fernway Coffee", client="Zedwick")) == ["Set prices in bold"]
    assert "Fernway" not in json.dumps(brief("A poster about coffee"))


def test_an_unclear_name_brings_a_question_whose_answer_lasts(agency, brief):
    reply = brief("A poster for Fernway")
    assert rules(reply) == ["Set prices in bold"] and "'Fernway Coffee' or 'Fernway Dental'" in reply["ask"]
    with pytest.raises(DesignError, match="Ask the user which"):
        agency("remember", rule="No red", client="Fernway")
    agency("start_revision", doc=reply["doc"], brief="A poster", client="Fernway Dental")
    later = agency("start_revision", doc=reply["doc"], brief="Mention that Fernway Coffee is next door")
    assert (later["client"], rules(later)[1:]) == ("Fernway Dental", ["Pastels only"])
    reused = agency("start_revision", doc=reply["doc"], brief="Now redo it for Fernway Coffee")
    assert rules(reused) == ["Set prices in bold"] and "ask" in reused


def test_a_chat_does_not_carry_its_last_client_to_the_next_brief(agency):
    first, second = agency.new(brief="A poster for Fernway Coffee"), agency.new(brief="A birthday card")
    found = [agency("batch", doc=doc, calls=[GRADIENT, CHECK])["results"]["1 check_design"] for doc in (first, second)]
    assert list(map(broken, found)) == [["rule-gradient"], []]


def test_a_copy_is_for_the_same_client(agency):
    doc = agency.new(brief="A poster for Fernway Coffee")
    copied = agency("batch", doc=doc, calls=[GRADIENT, {"tool": "duplicate_document"}, CHECK])
    assert copied["doc"] != doc and broken(copied["results"]["2 check_design"]) == ["rule-gradient"]
    assert broken(agency("check_design", doc=copied["doc"])) == ["rule-gradient"]


def test_a_clients_rule_cannot_widen_to_all_work_or_replace_anothers(agency, brief):
    old = agency("list_rules", client="Fernway Coffee")["rules"][0]["id"]
    with pytest.raises(DesignError, match="would reach all work"):
        agency("remember", rule="Fernway Coffee never wants red")
    with pytest.raises(DesignError, match="not of Fernway Dental"):
        agency("remember", rule="Soft gradients are fine", client="Fernway Dental", replaces=old)
    assert agency("remember", rule="Soft gradients are fine", replaces=old)["for"] == "Fernway Coffee"
    assert rules(brief("For Fernway Coffee")) == ["Set prices in bold", "Soft gradients are fine"]


def test_a_rule_is_kept_once_forgotten_on_request_and_lost_with_a_failed_batch(chat, brief):
    key = chat("remember", rule="No red")["remembered"]
    assert chat("remember", rule="no  red")["remembered"] == key
    with pytest.raises(DesignError):
        chat("batch", doc=chat.new(), calls=[{"tool": "remember", "args": {"rule": "No blue"}}, {"tool": "nothing"}])
    assert rules(brief("A card")) == ["No red"]
    chat("forget_rule", rule=key)
    assert rules(brief("A card")) == []


def test_a_kit_is_a_client_and_can_be_joined_to_another(chat, brief):
    chat("save_brand_kit", name="Fernway", colors={"ember": "#e4572e"}, heading_font="Lora")
    assert "set_client" in chat("remember", rule="No red", client="Fernway Coffee")["ask"]
    apart = brief("A poster for Fernway")
    assert apart["kit"]["colors"] == {"ember": "#e4572e"} and not rules(apart) and "Fernway Coffee" in apart["ask"]
    chat("set_background", doc=apart["doc"], fill="ember")
    chat("set_client", name="Fernway Coffee", aliases=["Fernway", "FWC"])
    joined = brief("A poster for FWC")
    assert (joined["kit"]["heading_font"], rules(joined), "ask" in joined) == ("Lora", ["No red"], False)


def test_a_brief_is_shown_its_own_clients_designs_as_they_were_approved(agency):
    def pictured(client):
        call = agency.service.call
        outcome = agency.portal.call(call, "create_document", {"brief": f"For {client}", "preset": "a6"})
        return [Image.open(io.BytesIO(one)).getpixel((5, 5)) for one in outcome.pictures]

    doc = agency.new(("set_background", {"fill": "#f00"}), brief="For Fernway Coffee")
    agency("give_feedback", doc=doc, verdict="good")
    agency("set_background", doc=doc, fill="#00f")
    assert pictured("Fernway Coffee") == [pytest.approx((255, 0, 0), abs=4)] and pictured("Fernway Dental") == []
    agency("give_feedback", doc=doc, verdict="bad")
    assert pictured("Fernway Coffee") == []


@pytest.mark.parametrize(
    "arguments",
    [
        {"rule": " "},
        {"rule": "x" * 401},
        {"rule": "No red", "client": "none"},
        {"rule": "No red", "check": {"banned_colors": ["reddish"]}},
        {"rule": "No red", "check": {"colours": ["red"]}},
        {"rule": "A big logo", "check": {"logo_min_width": "big"}},
        {"rule": "No red", "replaces": "r000000"},
    ],
)
def test_a_bad_rule_is_refused(chat, arguments):
    with pytest.raises(DesignError):
        chat("remember", **arguments)
    assert chat("list_rules") == {"rules": [], "clients": []}


def test_work_goes_on_and_says_so_when_the_store_is_damaged(agency, brief, tmp_path):
    (tmp_path / "home/clients.db").write_bytes(b"not a database" * 100)
    assert "clients.db is damaged" in brief("For Fernway Coffee")["notes"][0]
    with pytest.raises(DesignError, match=r"clients\.db is damaged"):
        agency("remember", rule="No red")


def test_the_command_line(chat, brief, tmp_path):
    def run(*words):
        result = CliRunner().invoke(main, ["clients", *words], env={"DESIGNER_RSI_HOME": str(tmp_path / "home")})
        assert result.exit_code == 0, result.output
        return result.output

    own = run("add", "Add pier.example", "--client", "Pier Four", "--check", '{"required_words": ["pier"]}').split()[0]
    waiting = chat("remember", rule="Always add #pier", client="Pier Four")["waiting"]
    assert all(part in run("list") for part in ("written in the command line", "stored from a chat", "WAITS"))
    run("confirm", waiting)
    assert "checked as" not in run("edit", own, "No red")
    run("set", "Pier Four", "--rename", "Pier Five", "--alias", "P5")
    assert rules(brief("For P5")) == ["No red", "Always add #pier"]
    run("forget", waiting)
    assert "1 rules" in run("remove", "Pier Five", "--yes") and run("list") == "All your work\n"
