// Inverse kinematics for one limb.
import * as THREE from 'three';
import { type Figure, type Joint, placeOf } from './figure';

/** Each limb's joints from the body out to its hand or foot. */
export function limbsOf(figure: Figure): Joint[][] {
  const roots = figure.joints.filter(({ role }) => /^(arm|leg|wing)\[\d+\]\.\w+\[0\]$/.test(role));
  const limbs = roots.map(({ role }) => {
    const chain = figure.joints.filter((joint) => joint.role.replace(/\[\d+\]$/, '[0]') === role);
    return chain.slice(0, role.startsWith('leg') ? Math.max(3, chain.length - 1) : 3); // a long leg ends in its toes
  });
  return limbs.filter((limb) => limb.length >= 3);
}

function turnInWorld(bone: THREE.Object3D, turn: THREE.Quaternion): void {
  const parent = bone.parent?.getWorldQuaternion(new THREE.Quaternion()) ?? new THREE.Quaternion();
  bone.quaternion.premultiply(parent.clone().invert().multiply(turn).multiply(parent)).normalize();
}

/**
 * Brings the limb's last joint to the goal by bending its second and swinging its first. The limb bends the way that it
 * is bent already, or if it is straight, with its middle towards `pole`.
 */
export function reach(limb: THREE.Object3D[], goal: THREE.Vector3, pole: THREE.Vector3, keepEnd: boolean): void {
  const [upper, lower, end] = [limb[0], limb[1], limb[limb.length - 1]];
  const [root, middle] = [placeOf(upper), placeOf(lower)];
  const held = end.getWorldQuaternion(new THREE.Quaternion());
  const [up, down] = [root.clone().sub(middle), placeOf(end).sub(middle)];
  const [a, b] = [up.length(), down.length()];
  if (!a || !b) return;
  const cosine = (a * a + b * b - root.distanceToSquared(goal)) / (2 * a * b);
  const angle = Math.acos(THREE.MathUtils.clamp(cosine, -0.9999, 0.9));
  const axis = up.clone().cross(down);
  if (axis.length() < 0.15 * a * b) axis.crossVectors(pole, up);
  const bent = up.clone().applyAxisAngle(axis.normalize(), angle).normalize();
  turnInWorld(lower, new THREE.Quaternion().setFromUnitVectors(down.normalize(), bent));
  const [has, wants] = [placeOf(end).sub(root).normalize(), goal.clone().sub(root).normalize()];
  turnInWorld(upper, new THREE.Quaternion().setFromUnitVectors(has, wants));
  if (keepEnd) turnInWorld(end, held.multiply(end.getWorldQuaternion(new THREE.Quaternion()).invert()));
}
