#!/usr/bin/python3 -B
"""Bakes each model onto itself at 5,000 faces, and compares lit pictures of the two from eight sides, drawn by a
rasteriser that shares nothing with Sinew. A model with no texture is given a pattern of vertex colours first.

`flat` is the same score with the baked model in one colour, its mean. Pictures are left in the work folder.
"""

from __future__ import annotations

import importlib
from pathlib import Path
from typing import Any

import numpy as np

from atlas import atlases, glb, prepare, read_arguments, timed

images = importlib.import_module("PIL.Image")
SIDES, PIXELS = 8, 384
PLACEHOLDER = 200  # bytes: an image no larger stands for one that is missing


def with_look(source: Path) -> Path:
    model = glb.Glb(source)
    if "images" in model.json and max(map(len, model.images())) > PLACEHOLDER:
        return source
    painted: Path = atlases.paint(model, atlases.pattern(model.points())).save(source.with_suffix(".painted.glb"))
    return painted


def flatten_colour(model: Any) -> Any:
    for material in model.json["materials"]:
        surface = material["pbrMetallicRoughness"]
        if "baseColorTexture" in surface:
            mean = atlases.texture(model, surface.pop("baseColorTexture")).mean((0, 1))
            surface["baseColorFactor"] = (mean**2.2).tolist()
    return model


def views(model: Any, frame: Any) -> list[Any]:
    surface = atlases.Surface(model)
    return [surface.draw(2 * np.pi * side / SIDES, frame, PIXELS) for side in range(SIDES)]


def main() -> None:
    given = read_arguments(__doc__)
    scores = []
    for source, low in prepare(given):
        high, atlas, output = with_look(source), low.with_suffix(".unwrap.glb"), low.with_suffix(".bake.glb")
        timed(given.tool, "unwrap", low, "--no-bake", "--texture-size", "1024", "-o", atlas)
        seconds = timed(given.tool, "bake", atlas, "--high", high, "--texture-size", "1024", "-o", output)
        models = glb.Glb(high), glb.Glb(output), flatten_colour(glb.Glb(output))
        wanted, baked, flat = (views(model, models[0].points()) for model in models)
        scores.append([np.mean(list(map(atlases.similarity, wanted, each))) for each in (baked, flat)])
        sheet = np.hstack([each[side][..., :3] for side in (1, 4) for each in (wanted, baked)])
        images.fromarray(np.uint8(np.clip(sheet, 0, 1) * 255)).save(output.with_suffix(".png"))
        print(f"{low.stem[:32]:32} SSIM {scores[-1][0]:.3f}, flat {scores[-1][1]:.3f}, {seconds:.2f} s", flush=True)
    print(
        "means:", np.mean(scores, axis=0).round(3), "at least 0.9:", (np.array(scores) >= 0.9).sum(0), "of", len(scores)
    )


if __name__ == "__main__":
    main()
