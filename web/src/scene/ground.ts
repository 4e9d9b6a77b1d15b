// The ground that a character is driven over: level, or rolling hills without end.
import * as THREE from 'three';

/** In the model's sizes: the length of a hill, its height at a slope of 1, and the width that is drawn. */
const WAVE = 12;
const RISE = WAVE / (2 * Math.PI);
const SPAN = 6 * WAVE;
const CELLS = 144;

export class Ground {
  readonly mesh: THREE.Mesh<THREE.PlaneGeometry, THREE.MeshLambertMaterial>;
  private slope = 0;

  constructor(private readonly size: number) {
    const [light, dark] = [
      [84, 92, 106, 255],
      [72, 79, 92, 255],
    ];
    const map = new THREE.DataTexture(new Uint8Array([...light, ...dark, ...dark, ...light]), 2, 2);
    Object.assign(map, { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, colorSpace: THREE.SRGBColorSpace });
    map.repeat.setScalar(SPAN);
    map.needsUpdate = true;
    const geometry = new THREE.PlaneGeometry(SPAN * size, SPAN * size, CELLS, CELLS).rotateX(-Math.PI / 2);
    this.mesh = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ map, emissive: 0x15171b }));
    Object.assign(this.mesh, { receiveShadow: true, frustumCulled: false });
  }

  /** How far from its middle it is always drawn. */
  get reach(): number {
    return ((SPAN - WAVE) / 2) * this.size;
  }

  setSteepest(degrees: number): void {
    this.slope = Math.tan(THREE.MathUtils.degToRad(degrees));
    const { position } = this.mesh.geometry.attributes;
    for (let at = 0; at < position.count; at++) position.setY(at, this.heightAt(position.getX(at), position.getZ(at)));
    position.needsUpdate = true;
    this.mesh.geometry.computeVertexNormals();
  }

  heightAt(x: number, z: number): number {
    const turns = (2 * Math.PI) / (WAVE * this.size);
    return this.slope * RISE * this.size * Math.cos(turns * x) * Math.sin(turns * z);
  }

  normalAt({ x, z }: THREE.Vector3): THREE.Vector3 {
    const step = 0.25 * this.size;
    const across = this.heightAt(x - step, z) - this.heightAt(x + step, z);
    return new THREE.Vector3(across, 2 * step, this.heightAt(x, z - step) - this.heightAt(x, z + step)).normalize();
  }

  /** The hills repeat, so moving the mesh by whole ones cannot be seen. */
  follow(place: THREE.Vector3): void {
    const wave = WAVE * this.size;
    this.mesh.position.copy(place).setY(0).divideScalar(wave).round().multiplyScalar(wave);
  }

  dispose(): void {
    this.mesh.geometry.dispose();
    this.mesh.material.map?.dispose();
    this.mesh.material.dispose();
  }
}
