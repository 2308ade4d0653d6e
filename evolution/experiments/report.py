"""A comparison as a table, and as a page of its pairs."""

import base64
from html import escape
from pathlib import Path
from string import Template

from evolution.experiments.compare import Pair, rate, sign_test
from evolution.grading.grades import Rollout


def figures(names: tuple[str, str], pairs: list[Pair], briefs: int) -> list[list[str]]:
    sides = [[pair.rollouts[side] for pair in pairs] for side in (0, 1)]
    wins = [sum(pair.winner == side for pair in pairs) for side in (0, 1)]
    return [
        ["", *names],
        ["made a design", *(rate(sum(bool(r.picture) for r in side), len(pairs)) for side in sides)],
        ["passed", *(rate(sum(bool(r.passed) for r in side), len(pairs)) for side in sides)],
        ["check errors", *(str(sum(r.errors for r in side)) for side in sides)],
        ["wins", *map(str, wins)],
        ["win rate, ties aside", *(rate(count, sum(wins)) for count in wins)],
        ["ties", str(len(pairs) - sum(wins)), ""],
        ["void", str(briefs - len(pairs)), ""],
        ["p (sign test)", f"{sign_test(*wins):.3g}", ""],
    ]


def table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def figure(name: str, rollout: Rollout, won: bool) -> str:
    source = base64.b64encode(rollout.picture or b"").decode()
    picture = f'<img alt="The design made with {escape(name)}" src="data:image/jpeg;base64,{source}">' if source else ""
    result = f"{'passed' if rollout.passed else 'failed'}, {rollout.errors} check errors{', preferred' * won}"
    return f"<figure{' class=won' * won}>{picture}<figcaption><b>{escape(name)}</b> {result}</figcaption></figure>"


def page(names: tuple[str, str], pairs: list[Pair], briefs: int) -> str:
    rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in figures(names, pairs, briefs))
    sections = (
        f"<section><p>{escape(pair.case.brief)}</p>"
        + "".join(figure(names[side], pair.rollouts[side], pair.winner == side) for side in (0, 1))
        + "".join(f"<p class=reason>{escape(reason)}</p>" for reason in pair.reasons)
        + "</section>"
        for pair in pairs
    )
    return Template(Path(__file__).with_name("report.html").read_text(encoding="utf-8")).substitute(
        title=escape(" against ".join(names)),
        rows="".join(f"<tr>{row}</tr>" for row in rows),
        pairs="\n".join(sections),
    )
