// Shows one joint's weights as a heat map, in place of the figure's materials.
import * as THREE from 'three';
import type { Figure, Joint } from './figure';

const DECLARE = 'uniform float chosen; varying float heat;\n';
const MEASURE = `
  heat = 0.0;
  #ifdef USE_SKINNING
    heat = dot(skinWeight, vec4(equal(skinIndex, vec4(chosen))));
  #endif`;
// The legend in style.css has the same colours.
const COLOUR = `
  vec3 ramp = mix(vec3(0.10, 0.11, 0.15), vec3(0.02, 0.12, 0.75), smoothstep(0.0, 0.06, heat));
  ramp = mix(ramp, vec3(0.0, 0.6, 0.6), smoothstep(0.06, 0.3, heat));
  ramp = mix(ramp, vec3(0.1, 0.7, 0.08), smoothstep(0.3, 0.5, heat));
  ramp = mix(ramp, vec3(0.9, 0.7, 0.02), smoothstep(0.5, 0.75, heat));
  diffuseColor.rgb = mix(ramp, vec3(0.9, 0.04, 0.03), smoothstep(0.75, 1.0, heat));`;

export class Heat {
  private readonly coats;

  constructor(figure: Figure) {
    this.coats = figure.meshes.map((mesh) => {
      const coat = { mesh, own: mesh.material as THREE.MeshStandardMaterial, chosen: { value: -1 } };
      const { flatShading, wireframe } = coat.own;
      const material = new THREE.MeshStandardMaterial({ roughness: 0.7, side: THREE.DoubleSide });
      material.onBeforeCompile = (shader) => {
        const after = (source: string, chunk: string, code: string) =>
          DECLARE + source.replace(`#include <${chunk}>`, `$&${code}`);
        shader.uniforms.chosen = coat.chosen;
        shader.vertexShader = after(shader.vertexShader, 'skinning_vertex', MEASURE);
        shader.fragmentShader = after(shader.fragmentShader, 'color_fragment', COLOUR);
      };
      mesh.material = Object.assign(material, { flatShading: !!flatShading, wireframe });
      return coat;
    });
  }

  show(joint: Joint): void {
    for (const { mesh, chosen } of this.coats)
      chosen.value = mesh instanceof THREE.SkinnedMesh ? mesh.skeleton.bones.indexOf(joint.bone as THREE.Bone) : -1;
  }

  dispose(): void {
    for (const { mesh, own } of this.coats) {
      (mesh.material as THREE.Material).dispose();
      mesh.material = own;
    }
  }
}
