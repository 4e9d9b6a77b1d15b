// Reads avatars with three-vrm.
//
//   node read_vrm.js REQUESTS.json ANSWERS.json
//
// A request is {file}. Its answer has the `meta`, the `colliders` in world space, and each vertex at `rest`, with the
// left arm `raised` by a right angle, and in each of the `expressions`. All of it faces +Z.
import { readFileSync, writeFileSync } from 'node:fs';
import process from 'node:process';
import { VRMLoaderPlugin, VRMUtils } from '@pixiv/three-vrm';
import { Texture, Vector3 } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

function vertices(vrm) {
    const points = [];
    vrm.humanoid.update();
    vrm.expressionManager?.update();
    vrm.scene.updateMatrixWorld(true);
    vrm.scene.traverse((object) => {
        for (let i = 0; object.isMesh && i < object.geometry.attributes.position.count; i++) {
            points.push(object.localToWorld(object.getVertexPosition(i, new Vector3())).toArray());
        }
    });
    return points;
}

async function read({ file }) {
    const loader = new GLTFLoader()
        .register(() => ({ name: 'blank', loadTexture: async () => new Texture() }))
        .register((parser) => new VRMLoaderPlugin(parser));
    const { vrm } = (await loader.parseAsync(new Uint8Array(readFileSync(file)).buffer, '')).userData;
    VRMUtils.rotateVRM0(vrm);
    const answer = { meta: vrm.meta, rest: vertices(vrm), expressions: {} };
    answer.toon = vrm.materials.every((material) => material.isMToonMaterial);
    answer.springs = vrm.springBoneManager?.joints.size ?? 0;
    answer.colliders = (vrm.springBoneManager?.colliders ?? []).map((c) => c.localToWorld(c.shape.offset.clone()).toArray());
    for (const name of ['blink', 'aa']) {
        vrm.expressionManager?.setValue(name, 1);
        answer.expressions[name] = vertices(vrm);
        vrm.expressionManager?.setValue(name, 0);
    }
    vrm.humanoid.getNormalizedBoneNode('leftUpperArm').rotation.z = (vrm.meta.metaVersion === '0' ? -Math.PI : Math.PI) / 2;
    return { ...answer, raised: vertices(vrm) };
}

const requests = JSON.parse(readFileSync(process.argv[2], 'utf8'));
writeFileSync(process.argv[3], JSON.stringify(await Promise.all(requests.map(read))));
