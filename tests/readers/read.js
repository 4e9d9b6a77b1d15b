// Reads models with the Khronos validator and three.js.
//
//   node read.js REQUESTS.json ANSWERS.json
//
// A request is {file, joint?, axis?, angle?}. Its answer has the validator's `errors` and `warnings` and, given a joint,
// each vertex at `rest` and `posed`: after that joint has turned about a world axis.
import { readFileSync, writeFileSync } from 'node:fs';
import process from 'node:process';
import validator from 'gltf-validator';
import { PropertyBinding, Quaternion, Texture, Vector3 } from 'three';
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

async function bend(bytes, { joint, axis, angle }) {
    // Node has no image decoder, and textures do not move vertices.
    const loader = new GLTFLoader().register(() => ({ name: 'blank', loadTexture: async () => new Texture() }));
    const { scene } = await loader.parseAsync(bytes.buffer, '');
    const rest = vertices(scene);
    const bone = scene.getObjectByName(PropertyBinding.sanitizeNodeName(joint));
    bone.rotateOnAxis(new Vector3(...axis).applyQuaternion(bone.getWorldQuaternion(new Quaternion()).invert()), angle);
    return { rest, posed: vertices(scene) };
}

const answers = [];
for (const request of JSON.parse(readFileSync(process.argv[2], 'utf8'))) {
    const bytes = new Uint8Array(readFileSync(request.file));
    answers.push({ ...(await validate(bytes)), ...(request.joint ? await bend(bytes, request) : {}) });
}
writeFileSync(process.argv[3], JSON.stringify(answers));
