# Applies Sinew's clip contracts when Godot 4 imports a model: loops, events and root motion.
# Keep MODEL.contract.json beside MODEL.glb, choose this file as the model's Import Script, and reimport.
#
# The scene gets a node, SinewEvents, whose signal fired(event, joint, duration) is emitted at each event. Each
# animation has its whole contract as the metadata "sinew".
@tool
extends EditorScenePostImport

const RELAY := """extends Node
signal fired(event: String, joint: String, duration: float)
func fire(event: String, joint: String, duration: float) -> void:
	fired.emit(event, joint, duration)
"""


func _post_import(scene: Node) -> Object:
	var contract := _read_contract()
	var players := scene.find_children("*", "AnimationPlayer")
	if contract.is_empty() or players.is_empty():
		return scene
	var player: AnimationPlayer = players[0]
	var relay_path := player.get_node(player.root_node).get_path_to(_add_relay(scene))
	for imported_name in player.get_animation_list():
		for clip: Dictionary in contract["clips"]:
			if _plain(clip["name"]) == _plain(imported_name):
				var animation := player.get_animation(imported_name)
				_apply(clip, animation, relay_path)
				if clip.get("root_motion") == "root":
					player.root_motion_track = _root_track(contract, animation)
	return scene


# MODEL@CLIP.glb shares the contract of MODEL.glb.
func _read_contract() -> Dictionary:
	var stem := get_source_file().get_basename()
	for path in [stem + ".contract.json", stem.rsplit("@", true, 1)[0] + ".contract.json"]:
		if FileAccess.file_exists(path):
			var contract: Variant = JSON.parse_string(FileAccess.get_file_as_string(path))
			if contract is Dictionary and contract.get("version") == 1:
				return contract
	push_warning("Sinew: there is no contract of version 1 beside " + get_source_file())
	return {}


# The importer replaces punctuation in a clip's name, and takes "loop" or "cycle" off its end.
func _plain(text: String) -> String:
	return RegEx.create_from_string("[-_ .:@/\"%,\\[]|(loop|cycle)$").sub(text.to_lower(), "", true)


func _add_relay(scene: Node) -> Node:
	var code := GDScript.new()
	code.source_code = RELAY
	code.reload()
	var relay := Node.new()
	relay.name = "SinewEvents"
	relay.set_script(code)
	scene.add_child(relay)
	relay.owner = scene
	return relay


func _apply(clip: Dictionary, animation: Animation, relay_path: NodePath) -> void:
	animation.loop_mode = Animation.LOOP_LINEAR if clip.get("loop", false) else Animation.LOOP_NONE
	animation.set_meta("sinew", clip)
	# A track each, since a key replaces another at the same time.
	for event: Dictionary in clip.get("events", []):
		var track := animation.add_track(Animation.TYPE_METHOD)
		animation.track_set_path(track, relay_path)
		var arguments := [event["name"], event.get("joint", ""), event.get("duration", 0.0)]
		animation.track_insert_key(track, event["time"], {"method": &"fire", "args": arguments})


func _root_track(contract: Dictionary, animation: Animation) -> NodePath:
	for joint: Dictionary in contract.get("skeleton", {}).get("joints", []):
		for track in animation.get_track_count():
			var path := animation.track_get_path(track)
			if joint["role"] == "root" and _plain(path.get_concatenated_subnames()) == _plain(joint["name"]):
				return path
	return NodePath()
