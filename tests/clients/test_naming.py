import pytest

from design_tools.clients.rules import Client
from server.client_memory.naming import meant_by, named

CLIENTS = [
    Client("Fernway Coffee", ("FWC",)),
    Client("Oakhurst Dental"),
    Client("Oakhurst Motors Ltd"),
    Client("Blue Hour"),
    Client("Spring"),
    Client("Café Zoë"),
    Client("Marks & Quill"),
    Client("Acme"),
    Client("Acme Rockets"),
    Client("山田商店"),
]
FERNWAY, OAKHURSTS = "Fernway Coffee", ["Oakhurst Dental", "Oakhurst Motors Ltd"]


def outcome(meant):
    """A client's name, or the list of those to ask about."""
    return meant.client.name if meant.client else [client.name for client in meant.candidates]


@pytest.mark.parametrize(
    ("brief", "wanted"),
    [
        ("A spring poster for Fernway", FERNWAY),
        ("a post for fernway coffee", FERNWAY),
        ("Fernway’s autumn menu", FERNWAY),
        ("Make a Fernway Instagram post for October", FERNWAY),
        ("FWC loyalty card for Mother's Day", FERNWAY),
        ("A flyer for cafe zoe", "Café Zoë"),
        ("Marks and Quill letterhead", "Marks & Quill"),
        ("A banner for Oakhurst Motors", "Oakhurst Motors Ltd"),
        ("A poster for Acme Rockets", "Acme Rockets"),
        ("A poster for Acme", "Acme"),
        ("A logo for Spring", "Spring"),
        ("山田商店のポスター", "山田商店"),
        ("A poster for Acme, not Fernway Coffee", "Acme"),
        ("A banner for Oakhurst", OAKHURSTS),
        ("A poster for Fernwey", [FERNWAY]),
        ("A poster for Fernway Dental", [FERNWAY]),
        ("A poster in the style of Fernway Coffee", [FERNWAY]),
        ("A poster for Zedwick Bakery, which buys from Fernway Coffee", [FERNWAY]),
        ("A joint flyer for Fernway Coffee and Acme", [FERNWAY, "Acme"]),
        ("Spring sale poster", ["Spring"]),
        ("A blue poster with spring flowers and coffee", []),
        ("Blue banner about acmeism", []),
    ],
)
def test_a_brief_means_one_client_or_brings_a_question(brief, wanted):
    assert outcome(meant_by(brief, CLIENTS)) == wanted


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("fernway", FERNWAY),
        ("The Fernway Coffee Co.", FERNWAY),
        ("ACME", "Acme"),
        ("Oakhurst", OAKHURSTS),
        ("Fernwey Coffee", [FERNWAY]),
        ("Blue", ["Blue Hour"]),
        ("Fernway Dental", []),
    ],
)
def test_a_name_by_itself(name, wanted):
    assert outcome(named(name, CLIENTS)) == wanted
