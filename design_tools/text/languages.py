"""What text needs because of its language or script."""

import re

from design_tools.text import icu

KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa\uff66-\uff9d]")
HANGUL = re.compile("[\u1100-\u11ff\u3131-\u318e\uac00-\ud7a3]")
HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
JOINED = {"Arab", "Syrc", "Mong", "Nkoo", "Deva", "Beng", "Guru"}  # spacing their letters would tear the words
LEAST_LINE_HEIGHT = {
    **dict.fromkeys(["Hani", "Hang"], 1.25),
    **dict.fromkeys(["Deva", "Beng", "Gujr", "Guru", "Orya", "Taml", "Thai", "Laoo", "Sinh", "Mlym"], 1.35),
    **dict.fromkeys(["Arab", "Telu", "Knda", "Khmr"], 1.45),
    "Mymr": 1.7,
}


def least_line_height(text: str) -> float:
    """The line height below which this text's marks would run into the next line."""
    return 0 if text.isascii() else max(LEAST_LINE_HEIGHT.get(icu.script_of(character), 0) for character in set(text))


def east_asian_language(text: str, among_kana: bool) -> str:
    """Han characters alone are taken for the language whose national character set has most of them."""
    if KANA.search(text):
        return "ja"
    if HANGUL.search(text):
        return "ko"
    if not (han := "".join(set(HAN.findall(text)))):
        return ""
    sets = {"ja": "shift_jis"} if among_kana else {}
    sets |= {"zh-Hans": "gb2312", "zh-Hant": "big5", "ja": "shift_jis"}
    return max(sets, key=lambda language: len(han.encode(sets[language], "ignore")))


def cjk_family(language: str) -> str:
    tag = icu.full_tag(language or "zh")
    if "Hant" in tag:
        return f"Noto Sans CJK {'HK' if 'HK' in tag or 'MO' in tag else 'TC'}"
    return f"Noto Sans CJK {'JP' if tag[0] == 'ja' else 'KR' if tag[0] == 'ko' else 'SC'}"
