"""Sums JUnit reports into one line, and exits 1 if a test failed or a report is missing."""

import sys
from pathlib import Path
from xml.etree import ElementTree


def outcomes(report: Path) -> list[bool]:
    if not report.exists():
        return [False]
    ran = [case for case in ElementTree.parse(report).iter("testcase") if case.find("skipped") is None]
    return [case.find("failure") is None and case.find("error") is None for case in ran]


def main() -> int:
    results = [outcome for name in sys.argv[1:] for outcome in outcomes(Path(name))]
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return int(False in results)


if __name__ == "__main__":
    sys.exit(main())
