"""Controls that bend several bones at once: the chest, necks, tails, wings, snakes and fingers."""

from typing import Any, Iterator

from .. import roles
from .kit import Kit, label

BONES_A_CONTROL = 4


def shares(count: int, controls: int) -> list[dict[int, float]]:
    """For each control, how much of its turn each bone takes. Neighbours overlap, so the chain shows no kink."""
    if controls == 1:
        return [dict.fromkeys(range(count), 1 / count)]
    gap, spreads = count / controls, []
    for control in range(controls):
        hat = {bone: 1 - abs(bone + 0.5 - (control + 0.5) * gap) / gap for bone in range(count)}
        total = sum(height for height in hat.values() if height > 0)
        spreads.append({bone: height / total for bone, height in hat.items() if height > 0})
    return spreads


def smooth(kit: Kit, chain: str, bones: list[str]) -> Iterator[None]:
    spreads, controls = shares(len(bones), max(round(len(bones) / BONES_A_CONTROL), 1)), []
    for number, spread in enumerate(spreads):
        name = label(chain, f"bend{number + 1}" if spreads[1:] else "bend")
        shown = bones[-1] if chain == "spine" and not spreads[1:] else bones[max(spread, key=lambda b: (spread[b], b))]
        name = "chest_control" if chain == "spine" and number == len(spreads) - 1 else name
        controls.append((kit.twin(name, kit.parent_of(bones[min(spread)]), shown), shown))
    yield
    for (control, shown), spread in zip(controls, spreads):
        for bone, share in spread.items():
            kit.follow(bones[bone], control, share)
        is_main = chain in ("spine", "neck", "tail")
        radius = {"spine": 0.12, "neck": 0.06, "tail": 0.06}.get(chain, 0.035) * kit.size
        kit.show(control, "Main" if is_main or "wing" in chain else "Detail", roles.side(chain), "ring", radius)
        kit.pose(control).custom_shape_transform = kit.pose(shown)


def curl_direction(kit: Kit, limb: str, chain: str) -> Any:
    """Fingers close towards the palm, which the order of the knuckles tells; the thumb closes across it."""
    knuckles = [
        kit.edit(bones[0]).head for name, bones in sorted(kit.chains.items()) if name.startswith(f"{limb}.digit")
    ]
    hand = kit.edit(kit.chains[limb][-1]).vector.normalized()
    thumbward = (knuckles[len(knuckles) > 2] - knuckles[-1]).normalized() if knuckles[1:] else kit.forward
    if limb.startswith("leg"):
        return -kit.up
    palm = thumbward.cross(hand) * (1 if roles.side(limb) == "right" else -1)
    return palm - thumbward if chain.endswith("digit[0]") and knuckles[1:] else palm


def finger(kit: Kit, chain: str, bones: list[str]) -> Iterator[None]:
    first, limb = kit.edit(bones[0]), chain.partition(".digit")[0]
    length = sum(kit.edit(bone).length for bone in bones)
    control = kit.bone(
        label(chain, "curl"), kit.parent_of(bones[0]), first.head, first.vector, curl_direction(kit, limb, chain)
    )
    yield
    for bone in bones:
        kit.follow(bone, control)
    kit.pose(control).rotation_mode, kit.pose(control).lock_rotation = "XYZ", (False, True, True)
    kit.show(control, "Detail", roles.side(chain), "flag", 0.5 * length)
