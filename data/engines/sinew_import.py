"""Applies Sinew's clip contracts in Unreal Engine 5: loops, events and root motion.

Import MODEL.fbx, select its animation sequences in the Content Browser, and run this file with Tools > Execute Python
Script. It reads MODEL.contract.json from beside the file that each was imported from, and may be run again.

An event becomes a montage notify of its name. A footstep also becomes a sync marker, named after its joint.
"""

import json
import re
from pathlib import Path
from typing import Any, Optional

import unreal

TRACK = "Sinew"


def asset_name(text: str) -> str:
    """Without the punctuation that Unreal replaces in the names of assets."""
    return re.sub(r"[\W_]+", "_", text).strip("_").lower()


def clip_of(sequence: Any) -> Optional[dict[str, Any]]:
    """A take is imported as MODEL_Anim_TAKE or MODELTAKE, and MODEL@CLIP.fbx under its own name."""
    source = Path(sequence.get_editor_property("asset_import_data").get_first_filename())
    paths = [source.with_name(f"{stem}.contract.json") for stem in (source.stem, source.stem.rpartition("@")[0])]
    path = next((path for path in paths if path.is_file()), None)
    if path is None:
        return None
    contract = json.loads(path.read_text(encoding="utf-8-sig"))
    if contract["version"] != 1:
        raise ValueError(f"{path} is from a later Sinew. Use the sinew_import.py that came with it.")
    clips: list[dict[str, Any]] = contract["clips"]
    name = asset_name(sequence.get_name())
    named = [clip for clip in clips if len(clips) == 1 or re.search(f"{asset_name(clip['name'])}(_anim)?$", name)]
    return max(named, key=lambda clip: len(clip["name"])) if named else None


def add_events(sequence: Any, events: list[dict[str, Any]]) -> None:
    library = unreal.AnimationLibrary
    if library.is_valid_anim_notify_track_name(sequence, TRACK):
        library.remove_animation_notify_events_by_track(sequence, TRACK)
        library.remove_animation_sync_markers_by_track(sequence, TRACK)
    else:
        library.add_animation_notify_track(sequence, TRACK)
    length = library.get_sequence_length(sequence)
    for event in events:
        time = min(event["time"], length)
        duration = min(event.get("duration", 0), length - time)
        if event["name"] == "footstep":
            library.add_animation_sync_marker(sequence, event.get("joint", "foot"), time, TRACK)
        if duration > 0 and event["name"] != "footstep":
            kind = unreal.AnimNotify_PlayMontageNotifyWindow
            notify = library.add_animation_notify_state_event(sequence, TRACK, time, duration, kind)
        else:
            notify = library.add_animation_notify_event(sequence, TRACK, time, unreal.AnimNotify_PlayMontageNotify)
        notify.set_editor_property("notify_name", event["name"])


def main() -> None:
    for sequence in unreal.EditorUtilityLibrary.get_selected_assets():
        if not isinstance(sequence, unreal.AnimSequence):
            continue
        clip = clip_of(sequence)
        if clip is None:
            unreal.log_warning(f"Sinew: no contract beside its source file has a clip for {sequence.get_name()}")
            continue
        sequence.set_editor_property("loop", clip.get("loop", False))
        sequence.set_editor_property("enable_root_motion", clip.get("root_motion") == "root")
        add_events(sequence, clip.get("events", []))
        unreal.EditorAssetLibrary.save_loaded_asset(sequence, only_if_is_dirty=False)


if __name__ == "__main__":
    main()
