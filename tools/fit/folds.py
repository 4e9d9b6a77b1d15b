"""The artists' models, dealt into folds by author."""

from __future__ import annotations

import json
from pathlib import Path

FOLDS = 3


def cases(shared: Path) -> list[dict]:
    return [case for case in json.loads((shared / "corpus/manifest.json").read_text()) if case["set"] == "rigged"]


def fold_of(case: dict, all_cases: list[dict]) -> int:
    """Deals whole authors out so that each fold has a like share of each plan."""

    def author(each: dict) -> str:
        return "skorpio" if "Skorpio" in each["author"] else each["id"].split("-")[1]

    dealt: dict[str, int] = {}
    for name in sorted(
        {author(each) for each in all_cases}, key=lambda n: (-sum(author(c) == n for c in all_cases), n)
    ):
        plans = {each["plan"] for each in all_cases if author(each) == name}
        loads = [
            sum(1 + 3 * (each["plan"] in plans) for each in all_cases if dealt.get(author(each)) == fold)
            for fold in range(FOLDS)
        ]
        dealt[name] = loads.index(min(loads))
    return dealt[author(case)]
