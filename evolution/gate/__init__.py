"""A change ships only if it improves something and breaks no success.

The two rules are free of I/O, so their error rates can be measured.
"""

from evolution.gate.preference import FEWEST_CASES, MOST_CASES, prefers
from evolution.gate.repair import FAILURES, MIN_FAILURES, SUCCESSES, Rule, decide
from evolution.gate.verdicts import TOO_THIN, VOID, Duel, Replayer, Verdict

__all__ = [
    "FAILURES",
    "FEWEST_CASES",
    "MIN_FAILURES",
    "MOST_CASES",
    "SUCCESSES",
    "TOO_THIN",
    "VOID",
    "Duel",
    "Replayer",
    "Rule",
    "Verdict",
    "decide",
    "prefers",
]
