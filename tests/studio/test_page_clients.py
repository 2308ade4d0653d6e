import pytest

from tests.studio.browsing import press, visit

expect = pytest.importorskip("playwright.sync_api").expect


def test_rules_are_confirmed_written_reworded_and_forgotten(page, agent):
    def in_force():
        return [one["rule"] for one in agent("list_rules", client="Quillon")["rules"] if "not_in_force" not in one]

    agent("remember", rule="Always add <b>quillon.example</b>", client="Quillon / Sons")
    visit(page, "clients")
    page.get_by_role("link", name="Quillon / Sons").click()
    expect(page.get_by_text("Always add <b>quillon.example</b>")).to_be_visible()
    assert in_force() == []
    press(page, "Yes, keep it")
    expect(page.get_by_text("confirmed in the studio")).to_be_visible()

    page.get_by_label("A new rule").fill("No red")
    press(page, "Add")
    expect(page.get_by_text("written in the studio")).to_be_visible()
    press(page, "Edit")
    page.get_by_label("The rule", exact=True).fill("No blue")
    page.keyboard.press("Enter")
    expect(page.get_by_text("edited in the studio")).to_be_visible()
    assert in_force() == ["Always add <b>quillon.example</b>", "No blue"]

    page.get_by_role("button", name="Forget", exact=True).first.click()
    page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    expect(page.locator(".rule")).to_have_count(1)
    assert in_force() == ["No blue"]
