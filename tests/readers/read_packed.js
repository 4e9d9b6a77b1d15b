// Reads glTF and GLB files that have files beside them or meshopt streams, with the Khronos validator and three.js.
//
//   node read_packed.js REQUESTS.json ANSWERS.json
//
// A request is {file}. Its answer has the validator's `errors`, and for each primitive its `attributes` and `indices`.
import { readFileSync, writeFileSync } from 'node:fs';
import process from 'node:process';
import { URL, pathToFileURL } from 'node:url';
import validator from 'gltf-validator';
import { Cache, Texture } from 'three';
import { MeshoptDecoder } from 'three/examples/jsm/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

const ERROR = 0;

function rowsOf(attribute) {
    const row = (_, i) => Array.from({ length: attribute.itemSize }, (__, k) => attribute.getComponent(i, k));
    return Array.from({ length: attribute.count }, row);
}

async function read(file) {
    const bytes = new Uint8Array(readFileSync(file));
    // Node cannot fetch files, so three.js finds in its cache those that the validator asked for.
    const externalResourceFunction = async (uri) => {
        const resource = new Uint8Array(readFileSync(new URL(uri, pathToFileURL(file))));
        Cache.add(uri, resource.buffer);
        return resource;
    };
    const { issues } = await validator.validateBytes(bytes, { externalResourceFunction });
    const loader = new GLTFLoader().register(() => ({ name: 'blank', loadTexture: async () => new Texture() }));
    const { scene, animations } = await loader.setMeshoptDecoder(MeshoptDecoder).parseAsync(bytes.buffer, '');
    const primitives = [];
    scene.traverse(({ geometry }) => {
        if (!geometry) return;
        const named = [geometry.attributes, geometry.morphAttributes];
        const attributes = named.flatMap((set) => Object.keys(set).sort().flatMap((name) => set[name]));
        primitives.push({ attributes: attributes.map(rowsOf), indices: Array.from(geometry.index.array) });
    });
    return {
        errors: issues.messages.filter((issue) => issue.severity === ERROR).map((issue) => issue.code),
        primitives,
        keys: animations.flatMap((clip) => clip.tracks.map((track) => [...track.times, ...track.values])),
    };
}

Cache.enabled = true;
const answers = [];
for (const request of JSON.parse(readFileSync(process.argv[2], 'utf8'))) answers.push(await read(request.file));
writeFileSync(process.argv[3], JSON.stringify(answers));
