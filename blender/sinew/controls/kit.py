"""What the parts of a control rig are built with. Bones can be made in Edit Mode only, and constraints outside it only,
so each part is a generator that yields between the two."""

from typing import Any

from mathutils import Vector

from .. import roles

MARK = "Sinew"  # starts the name of each constraint


class Kit:
    def __init__(self, armature: Any) -> None:
        record = armature.data[roles.RECORD]
        self.armature, self.chains, self.plan = armature, roles.chains(armature), record["plan"]
        self.up, self.forward = Vector(record["up"]), Vector(record["forward"])
        self.points = [each.copy() for b in roles.own_bones(armature) for each in (b.head_local, b.tail_local)]
        self.size = max(max(axis) - min(axis) for axis in zip(*self.points))
        self.size *= 0.4 if self.plan == "serpentine" else 1  # the controls are sized by it, and a snake is all length
        self.root = ""  # the name of its control
        self.dress: dict[str, tuple[str, str, str, float]] = {}  # each control's group, side, shape and radius

    def edit(self, name: str) -> Any:
        return self.armature.data.edit_bones[name]

    def pose(self, name: str) -> Any:
        return self.armature.pose.bones[name]

    def parent_of(self, name: str) -> str:
        return self.edit(name).parent.name if self.edit(name).parent else self.root

    def bone(self, name: str, parent: str, head: Any, along: Any, above: Any) -> str:
        """Its Y axis is `along`, which gives its length too, and its Z axis leans to `above`."""
        bone = self.armature.data.edit_bones.new(name)
        bone.head, bone.tail, bone.use_deform, bone[roles.ADDED] = head, head + along, False, True
        bone.align_roll(above)
        bone.parent = self.edit(parent) if parent else None
        return bone.name

    def twin(self, name: str, parent: str, of: str) -> str:
        return self.bone(name, parent, self.edit(of).head, self.edit(of).vector, self.edit(of).z_axis)

    def level(self, name: str, parent: str, head: Any) -> str:
        """With the body's axes: X to its left, Y back and Z up, which are the world's if it faces the front view."""
        return self.bone(name, parent, head, -0.08 * self.size * self.forward, self.up)

    def constrain(self, name: str, kind: str, target: str | None, **settings: Any) -> Any:
        constraint = self.pose(name).constraints.new(kind)
        constraint.name = f"{MARK} {constraint.name}"
        if target:
            constraint.target, constraint.subtarget = self.armature, target
        for key, value in settings.items():
            setattr(constraint, key, value)
        return constraint

    def follow(self, name: str, control: str, share: float = 1, kind: str = "COPY_ROTATION") -> Any:
        """The bone takes a share of what the control does, on top of its own pose."""
        spaces = {"target_space": "LOCAL_OWNER_ORIENT", "owner_space": "LOCAL"}
        return self.constrain(name, kind, control, mix_mode="BEFORE", influence=share, **spaces)

    def drive(self, owner: Any, name: str, source: str, expression: str = "v", index: int = -1) -> None:
        """`source` is a path from the armature, and `v` in the expression."""
        driver = owner.driver_add(name, index).driver
        variable = driver.variables.new()
        variable.name, variable.targets[0].id, variable.targets[0].data_path = "v", self.armature, source
        driver.expression = expression

    def switch(self, control: str, name: str, description: str) -> str:
        """Gives a control a slider, and returns its path."""
        self.pose(control)[name] = 1.0
        self.pose(control).id_properties_ui(name).update(min=0.0, max=1.0, description=description)
        return f'{self.pose(control).path_from_id()}["{name}"]'

    def show(self, name: str, group: str, side: str, shape: str, radius: float, moves: bool = False) -> None:
        self.dress[name] = group, side, shape, radius
        self.pose(name).lock_location = [not moves] * 3


def label(chain: str, word: str) -> str:
    """Such as "leg2_ik.L". Blender mirrors poses by that ending."""
    side = {"left": ".L", "right": ".R", "middle": ""}[roles.side(chain)]
    parts = (roles.split(part) for part in chain.split(".") if part not in ("left", "right"))
    stem = "_".join(f"{name}{number + 1}" if number or name == "digit" else name for name, number in parts)
    return f"{stem}_{word}{side}"
