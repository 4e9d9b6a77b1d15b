"""What each bone is for. It is kept on the bone, so that it outlasts a new name."""

import re
from typing import Any

ROLE, HAS_END = "sinew_role", "sinew_has_end"  # of a bone; the second says that its tail marks the tip of the body
ADDED = "sinew_added"  # of a bone of the control rig
RECORD = "sinew"  # of the armature's data: `version`, `plan`, and `up` and `forward` in its own space
VERSION = 1


def split(role: str) -> tuple[str, int]:
    """The chain and the place in it: "leg[0].left[2]" is ("leg[0].left", 2), and "head" is ("head", 0)."""
    found = re.fullmatch(r"(.*)\[(\d+)\]", role)
    return (found[1], int(found[2])) if found else (role, 0)


def side(role: str) -> str:
    return next((each for each in ("left", "right") if f".{each}" in role), "middle")


def own_bones(armature: Any) -> list[Any]:
    """Those of the skeleton and not of the control rig, parents first."""
    return sorted((bone for bone in armature.data.bones if ADDED not in bone), key=lambda b: len(b.parent_recursive))


def chains(armature: Any) -> dict[str, list[str]]:
    """The names of the bones of each chain, from the body outwards."""
    found: dict[str, list[str]] = {}
    for bone in own_bones(armature):
        if ROLE in bone and not re.search(r"\.(twist|socket|link|end)|^none$", bone[ROLE]):
            found.setdefault(split(bone[ROLE])[0], []).append(bone.name)
    return found


def record(armature: Any, plan: str, up: Any, forward: Any) -> None:
    """The directions are the world's."""
    inward = armature.matrix_world.to_quaternion().inverted()
    armature.data[RECORD] = {"version": VERSION, "plan": plan, "up": inward @ up, "forward": inward @ forward}
