// Reads PLY, STL and BVH with three.js's loaders.
//
//   node read_meshes.js REQUESTS.json ANSWERS.json
//
// A request is {file, frame?}. Its answer has the triangles' `corners`, or for BVH the `places` of the named joints in
// that frame.
import { readFileSync, writeFileSync } from 'node:fs';
import process from 'node:process';
import { Vector3 } from 'three';
import { BVHLoader } from 'three/examples/jsm/loaders/BVHLoader.js';
import { PLYLoader } from 'three/examples/jsm/loaders/PLYLoader.js';
import { STLLoader } from 'three/examples/jsm/loaders/STLLoader.js';

function readMotion(text, frame) {
    const { skeleton, clip } = new BVHLoader().parse(text);
    for (const track of clip.tracks) {
        const [name, property] = track.name.split('.');
        skeleton.getBoneByName(name)[property].fromArray(track.values, frame * track.getValueSize());
    }
    const places = skeleton.bones.map((bone) => [bone.name, bone.getWorldPosition(new Vector3()).toArray()]);
    return { places: Object.fromEntries(places.filter(([name]) => name !== 'ENDSITE')) };
}

function read({ file, frame }) {
    const bytes = readFileSync(file);
    if (file.endsWith('.bvh')) return readMotion(bytes.toString(), frame);
    const geometry = (file.endsWith('.ply') ? new PLYLoader() : new STLLoader()).parse(Uint8Array.from(bytes).buffer);
    return { corners: [...(geometry.index ? geometry.toNonIndexed() : geometry).attributes.position.array] };
}

const [asked, answered] = process.argv.slice(2);
writeFileSync(answered, JSON.stringify(JSON.parse(readFileSync(asked, 'utf8')).map(read)));
