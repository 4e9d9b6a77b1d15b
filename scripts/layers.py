"""Checks that each folder includes only from the rows above it, and that each dependency is wrapped in one place."""

import re
import sys
from pathlib import Path

ROWS = ["sinew", "base", "math fitted", "geom image", "doc", "body", "pose", "measure", "skin", "surface", "motion",
        "io render", "report", "stage", "run",
        "front", "queue", "batch mcp studio", "cli"]
RANK = {folder: rank for rank, row in enumerate(ROWS) for folder in row.split()}

# What the fronts may include, besides their own headers.
FRONTS = {"app": {"sinew", "base"}, "examples": {"sinew"}}

# The start of a dependency's header, and the start of the paths that may include it.
WRAPPERS = {
    "uv.h": "src/base/",
    "json": "src/base/json.c",
    "amd.h": "src/math/sparse.c",
    "ldl.h": "src/math/sparse.c",
    "draco/": "src/io/gltf/draco.cpp",
    "meshoptimizer.h": "src/io/gltf/meshopt.c",
    "expat.h": "src/io/3mf/xml.c",
    "xxhash.h": "src/base/digest.c",
    "civetweb.h": "app/studio/http.c",
    "sqlite3.h": "app/queue/database.c",
    "csv.h": "app/batch/csv.c",
    "zip.h": "src/io/3mf/archive.c",
    "cgif.h": "src/image/",
    "spng.h": "src/image/",
    "embree": "src/geom/rays.c",
    "stb": "src/image/",
    "turbojpeg.h": "src/image/",
    "webp/": "src/image/",
}

INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.MULTILINE)


def breach(path: Path, header: str, quoted: bool) -> str | None:
    """What is wrong with a file's including a header, if anything."""
    folder = header.split("/")[0]
    if folder not in RANK:
        wrapper = next((place for start, place in WRAPPERS.items() if header.startswith(start)), None)
        if not quoted:
            return f"only {wrapper} may" if wrapper and not path.as_posix().startswith(wrapper) else None
        return "it is in no layer" if "/" in header else None
    if path.parts[0] in FRONTS and (path.parts[0] != "app" or RANK[folder] < RANK["front"]):
        return None if folder in FRONTS[path.parts[0]] else "a front uses the public headers"
    own = path.parts[1]
    return None if folder == own or RANK[folder] < RANK.get(own, -1) else f"{folder} is not above {own}"


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent
    breaches = [
        f"{path.relative_to(root)}: may not include {header}: {reason}"
        for top in ("include", "src", *FRONTS)
        for path in sorted((root / top).rglob("*"))
        if path.suffix in (".c", ".h", ".cpp")
        for bracket, header in INCLUDE.findall(path.read_text(encoding="utf-8"))
        if (reason := breach(path.relative_to(root), header, bracket == '"'))
    ]
    for line in breaches:
        print(line)
    return int(bool(breaches))


if __name__ == "__main__":
    sys.exit(main())
