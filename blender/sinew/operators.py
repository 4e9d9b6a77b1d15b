"""The operators that queue a job. Each takes `object`, a name, and otherwise works on the selection."""

import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

from . import actions, binding, controls, jobs, rebuilt, roles, settings, shapes
from .snapshot import Handle, Refusal, armature_of, is_mirrored, meshes_of


class Named(bpy.types.Operator):
    object: StringProperty(description="The name of the object; otherwise the selection", options={"SKIP_SAVE"})

    def things(self, context: Any) -> list[Any]:
        if self.object and self.object not in context.scene.objects:
            raise Refusal(f"The scene has no object named {self.object}")
        return [context.scene.objects[self.object]] if self.object else list(context.selected_objects)

    def armature(self, context: Any) -> Any:
        found = next(filter(None, map(armature_of, self.things(context) or [context.active_object])), None)
        if not found:
            raise Refusal("Select a rig or a mesh that has one; Generate makes it")
        if found.mode == "EDIT":
            bpy.ops.object.mode_set(mode="OBJECT")
        return found

    def act(self, context: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> set[str]:
        try:
            self.act(context)
        except Refusal as refusal:
            self.report({"ERROR"}, str(refusal))
            return {"CANCELLED"}
        return {"FINISHED"}


def chosen(operator: Any, name: str) -> Any:
    """What a script gave, or else what the panel shows."""
    return getattr(operator if operator.properties.is_property_set(name) else bpy.context.scene.sinew, name)


def queue(meshes: list[Any], armature: Any, words: list[str], **rest: Any) -> None:
    if not (program := settings.find_program()):
        raise Refusal(settings.HOW_TO_GET)
    if not meshes:
        raise Refusal(f"{armature.name} moves no mesh" if armature else "Select a mesh")
    most = settings.preferences().max_triangles
    name = meshes[0].name + (f" and {len(meshes) - 1} more" if meshes[1:] else "")
    command = [program, *words, f"--max-triangles={most}"]
    job = jobs.Job(name, command, list(map(Handle, meshes)), armature and Handle(armature), **rest)
    if (count := sum(len(each.data.loops) - 2 * len(each.data.polygons) for each in meshes)) > most:
        job.end("skipped", f"{name} has {count} triangles, and the limit in the preferences is {most}")
    jobs.submit(job)


def characters(things: list[Any]) -> list[tuple[list[Any], Any]]:
    """Each rig with its meshes, and each loose mesh by itself."""
    armatures = dict.fromkeys(armature_of(each) for each in things if armature_of(each))
    loose = [each for each in things if each.type == "MESH" and not armature_of(each)]
    loose_groups = [loose] if loose and bpy.context.scene.sinew.together else [[each] for each in loose]
    found = [([m for m in meshes_of(each) if m.visible_get()], each) for each in armatures]
    return found + [(group, None) for group in loose_groups] or [([], None)]


class Generate(Named):
    """Give each selected mesh a skeleton and weights"""

    bl_idname, bl_label = "sinew.generate", "Generate"
    plan: EnumProperty(items=settings.items(settings.PLANS), options={"SKIP_SAVE"})
    names: EnumProperty(items=settings.items(settings.NAMINGS), options={"SKIP_SAVE"})
    together: BoolProperty(options={"SKIP_SAVE"})

    def act(self, context: Any) -> None:
        meshes, names = [each for each in self.things(context) if each.type == "MESH"], chosen(self, "names")
        for group in [meshes] if chosen(self, "together") or not meshes else [[each] for each in meshes]:
            # A Mirror modifier pairs groups by a side at the end of their names, which Mixamo's do not have.
            naming = "plain" if names == "auto" and any(map(is_mirrored, group)) else names
            options = [f"--plan={chosen(self, 'plan')}", *[f"--names={naming}"] * (naming != "auto")]
            queue(group, None, ["rig", *options], apply=binding.apply_rig)


class Rebind(Named):
    """Make new weights for the bones where they are now"""

    bl_idname, bl_label = "sinew.rebind", "Rebind"

    def act(self, context: Any) -> None:
        def apply(job: jobs.Job) -> None:
            binding.apply_skin(job)
            if job.armature and controls.has_controls(job.armature.get()):
                controls.add(job.armature.get())

        armature = self.armature(context)
        queue(meshes_of(armature), armature, ["skin"], apply=apply)


class Inspect(Named):
    """Say what must be mended before the model moves"""

    bl_idname, bl_label = "sinew.inspect", "Inspect"

    def act(self, context: Any) -> None:
        for meshes, armature in characters(self.things(context)):
            queue(meshes, armature, ["inspect"], with_look=True)


class Review(Named):
    """Put the model through stress poses, and say where it fails"""

    bl_idname, bl_label = "sinew.review", "Review"

    def act(self, context: Any) -> None:
        for meshes, armature in characters(self.things(context)):
            page = Path(tempfile.mkdtemp(dir=bpy.app.tempdir), "review.html")
            queue(meshes, armature, ["review", f"--report={page}"], with_look=True)


class Retopologise(Named):
    """Make a copy in quads, with loops at the joints and the look baked onto it"""

    bl_idname, bl_label = "sinew.retopologise", "Retopologise"
    faces: IntProperty(min=24, options={"SKIP_SAVE"})

    def act(self, context: Any) -> None:
        for meshes, armature in characters(self.things(context)):
            words = ["retopo", f"--faces={chosen(self, 'faces')}"]
            queue(meshes, armature, words, apply=rebuilt.apply_retopo, with_look=True)


class Animate(Named):
    """Make actions for this body"""

    bl_idname, bl_label = "sinew.animate", "Animate"
    clips: StringProperty(description="Names between commas", options={"SKIP_SAVE"})

    def act(self, context: Any) -> None:
        armature, clips = self.armature(context), self.clips or context.scene.sinew.clip
        words = ["animate", f"--fps={context.scene.render.fps}", *[f"--clips={clips}"] * (clips != "usual")]
        queue(meshes_of(armature), armature, words, apply=actions.apply_clips)


class Retarget(Named):
    """Put the motion of a BVH, FBX, GLB or VRMA file on this rig"""

    bl_idname, bl_label = "sinew.retarget", "Retarget"
    filepath: StringProperty(subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.bvh;*.fbx;*.glb;*.gltf;*.vrma", options={"HIDDEN"})

    def invoke(self, context: Any, event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def act(self, context: Any) -> None:
        armature = self.armature(context)
        words = ["retarget", f"--motion={bpy.path.abspath(self.filepath)}", f"--fps={context.scene.render.fps}"]
        queue(meshes_of(armature), armature, words, apply=actions.apply_clips)


class Correctives(Named):
    """Add driven shape keys that keep elbows, knees, shoulders and hips from collapsing"""

    bl_idname, bl_label = "sinew.correctives", "Corrective Shapes"

    def act(self, context: Any) -> None:
        armature = self.armature(context)
        queue(meshes_of(armature), armature, ["correctives"], apply=shapes.apply_correctives)


class AddControls(Named):
    """Add IK, foot roll, a look target, finger curl and controls for every chain"""

    bl_idname, bl_label, bl_options = "sinew.add_controls", "Add Control Rig", {"UNDO"}

    def act(self, context: Any) -> None:
        def apply(job: jobs.Job) -> None:
            binding.apply_roles(job)
            controls.add(job.armature and job.armature.get())

        armature = self.armature(context)
        if roles.RECORD in armature.data:
            controls.add(armature)
        else:
            queue(meshes_of(armature), armature, ["convert"], apply=apply)


class Cancel(bpy.types.Operator):
    """Stop this job, or take it off the list if it has ended"""

    bl_idname, bl_label = "sinew.cancel", "Cancel"
    index: IntProperty(default=-1, description="Its place in the list; -1 is every job", options={"SKIP_SAVE"})

    def execute(self, context: Any) -> set[str]:
        for job in jobs.JOBS[:] if self.index < 0 else jobs.JOBS[self.index : self.index + 1]:
            if job.has_ended:
                jobs.JOBS.remove(job)
            job.cancel()
        return {"FINISHED"}


class Wait(bpy.types.Operator):
    """For scripts: return when every job's result has arrived"""

    bl_idname, bl_label, bl_options = "sinew.wait", "Wait for Jobs", {"INTERNAL"}

    def execute(self, context: Any) -> set[str]:
        if not jobs.may_apply():
            self.report({"ERROR"}, "Results arrive in Object or Pose Mode only")
            return {"CANCELLED"}
        while (pause := jobs.tick()) is not None:
            time.sleep(pause)
        return {"FINISHED"}


CLASSES = (Generate, Rebind, Inspect, Review, Retopologise, Animate, Retarget, Correctives, AddControls, Cancel, Wait)
