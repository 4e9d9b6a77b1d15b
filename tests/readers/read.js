// Reads models with the Khronos validator and three.js.
//
//   node read.js REQUESTS.json ANSWERS.json
//
// A request is {file, joint?, axis?, angle?}. Its answer has the validator's `errors` and `warnings` and, given a joint,
// each vertex at `rest` and `posed`: after that joint has turned about a world axis.
//
// Or it is {file, moments}, each moment a {clip, index, time}: the clip of that name or else that index, or null for
// none. Its answer has the names of the `clips` and `nodes`, and the triangles' vertices at each of the `moments`
// (the nodes' places, if there is no mesh). With `corners`, a vertex comes once for each triangle that has it.
import { readFileSync, writeFileSync } from 'node:fs';
import process from 'node:process';
import validator from 'gltf-validator';
import { AnimationMixer, LoopOnce, PropertyBinding, Quaternion, Texture, Vector3 } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

const ERROR = 0;
const WARNING = 1;

async function validate(bytes) {
    const { issues } = await validator.validateBytes(bytes);
    const having = (severity) =>
        issues.messages.filter((issue) => issue.severity === severity).map((issue) => `${issue.code} ${issue.pointer}`);
    return { errors: having(ERROR), warnings: having(WARNING) };
}

function vertices(scene) {
    const points = [];
    scene.updateMatrixWorld(true);
    scene.traverse((object) => {
        for (let i = 0; object.isMesh && i < object.geometry.attributes.position.count; i++) {
            points.push(object.localToWorld(object.getVertexPosition(i, new Vector3())).toArray());
        }
    });
    return points;
}

function load(bytes) {
    // Node has no image decoder, and textures do not move vertices.
    const loader = new GLTFLoader().register(() => ({ name: 'blank', loadTexture: async () => new Texture() }));
    return loader.parseAsync(bytes.buffer, '');
}

function drawnVertices(scene, corners) {
    const points = [];
    scene.updateMatrixWorld(true);
    scene.traverse((object) => {
        if (!object.isMesh) return;
        const { index, attributes } = object.geometry;
        for (const i of index ? (corners ? index.array : new Set(index.array)) : Array(attributes.position.count).keys()) {
            points.push(object.localToWorld(object.getVertexPosition(i, new Vector3())).toArray());
        }
    });
    if (!points.length) scene.traverse((object) => points.push(object.getWorldPosition(new Vector3()).toArray()));
    return points;
}

async function play(bytes, { moments, corners }) {
    const { scene, animations, parser } = await load(bytes);
    const mixer = new AnimationMixer(scene);
    const pose = ({ clip, index, time }) => {
        mixer.stopAllAction();
        if (clip !== null) {
            const action = mixer.clipAction(animations.find((each) => each.name === clip) ?? animations[index]);
            action.clampWhenFinished = true;
            action.setLoop(LoopOnce).play();
            mixer.setTime(time);
        }
        return drawnVertices(scene, corners);
    };
    const names = (list) => (list ?? []).map((each) => each.name);
    return { clips: names(parser.json.animations), nodes: names(parser.json.nodes), moments: moments.map(pose) };
}

async function bend(bytes, { joint, axis, angle }) {
    const { scene } = await load(bytes);
    const rest = vertices(scene);
    const bone = scene.getObjectByName(PropertyBinding.sanitizeNodeName(joint));
    bone.rotateOnAxis(new Vector3(...axis).applyQuaternion(bone.getWorldQuaternion(new Quaternion()).invert()), angle);
    return { rest, posed: vertices(scene) };
}

const answers = [];
for (const request of JSON.parse(readFileSync(process.argv[2], 'utf8'))) {
    const bytes = new Uint8Array(readFileSync(request.file));
    if (request.moments) answers.push(await play(bytes, request));
    else answers.push({ ...(await validate(bytes)), ...(request.joint ? await bend(bytes, request) : {}) });
}
writeFileSync(process.argv[3], JSON.stringify(answers));
