# Plays imported scenes in Godot 3. For each request in requests.json, {file, moments}, answers.json gets the names of
# its `clips` and the vertices at each moment. The server draws nothing, so the skin is applied here, from Godot's bones.
extends SceneTree


func nodes_of(node, kind):
	var found = [node] if node.is_class(kind) else []
	for child in node.get_children():
		found += nodes_of(child, kind)
	return found


func bone_matrices(instance):
	var skeleton = instance.get_node(instance.skeleton)
	var matrices = []
	for i in instance.skin.get_bind_count():
		var named = instance.skin.get_bind_name(i)
		var bone = skeleton.find_bone(named) if named else instance.skin.get_bind_bone(i)
		matrices.append(skeleton.global_transform * skeleton.get_bone_global_pose(bone) * instance.skin.get_bind_pose(i))
	return matrices


func vertices(instance):
	var matrices = bone_matrices(instance) if instance.skin else []
	var points = []
	for surface in instance.mesh.get_surface_count():
		var arrays = instance.mesh.surface_get_arrays(surface)
		var local = arrays[Mesh.ARRAY_VERTEX]
		var bones = arrays[Mesh.ARRAY_BONES]
		var weights = arrays[Mesh.ARRAY_WEIGHTS]
		for v in local.size():
			var point = Vector3() if matrices else instance.global_transform.xform(local[v])
			for k in range(4 * v, 4 * v + 4) if matrices else []:
				point += matrices[bones[k]].xform(local[v]) * weights[k]
			points.append([point.x, point.y, point.z])
	return points


func play(path, moment):
	var scene = load(path).instance()
	root.add_child(scene)
	var player = nodes_of(scene, "AnimationPlayer")[0]
	var clips = Array(player.get_animation_list())
	player.play(moment.clip if moment.clip in clips else clips[moment.index])
	player.seek(moment.time, true)
	for skeleton in nodes_of(scene, "Skeleton"):
		skeleton.notification(Skeleton.NOTIFICATION_UPDATE_SKELETON)
	var points = []
	for instance in nodes_of(scene, "MeshInstance"):
		points += vertices(instance)
	scene.free()
	return {"clips": clips, "points": points}


func _idle(_delta):
	var file = File.new()
	file.open("res://requests.json", File.READ)
	var answers = []
	for request in parse_json(file.get_as_text()):
		var answer = {"moments": []}
		for moment in request.moments:
			var played = play("res://" + request.file, moment)
			answer.clips = played.clips
			answer.moments.append(played.points)
		answers.append(answer)
	file.open("res://answers.json", File.WRITE)
	file.store_string(to_json(answers))
	file.close()
	quit()
