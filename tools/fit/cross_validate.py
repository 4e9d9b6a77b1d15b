#!/usr/bin/python3 -B
"""A stand-in for `sinew` that never rigs a model with networks that saw its author's work.

Give it to the benchmark as the tool, with --keep, so that each input has its case's name:
`score rig --keep /tmp/inputs --tool "tools/fit/cross_validate.py SHARED FOLDS"`. FOLDS is what `fit_all` filled.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path

import folds


def main() -> None:
    shared, builds, command, model, *rest = sys.argv[1:]
    cases = folds.cases(Path(shared))
    case = next(case for case in cases if case["id"] == Path(model).stem)
    tool = str(Path(builds) / str(folds.fold_of(case, cases)) / "build/sinew")
    os.execv(tool, [tool, command, model, *rest])


if __name__ == "__main__":
    main()
