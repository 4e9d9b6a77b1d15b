// The canvas, with its camera, light and floor. It draws only when something has changed.
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Figure } from './figure';

export const BACKDROP = 0x23262d;
const SUN_FROM = new THREE.Vector3(0.45, 1, 0.6).normalize();

/** What a press on the canvas began. */
export interface Drag {
  move(pointer: THREE.Vector2): void;
  end(): void;
}

/** A small sky for materials to reflect: bright above, dim below, with two soft lamps. */
function makeSky(): THREE.Texture {
  const [width, height] = [128, 64];
  const texels = new Uint16Array(4 * width * height);
  for (let at = 0; at < width * height; at++) {
    const [around, up] = [(at % width) / width, Math.floor(at / width) / height];
    const lamp = (where: number) => Math.exp(-90 * ((around - where) ** 2 + (up - 0.65) ** 2));
    const light = 0.2 + 0.7 * up + 1.6 * lamp(0.85) + 1.6 * lamp(0.25);
    texels.set(
      [light, light, light * 1.05, 1].map((value) => THREE.DataUtils.toHalfFloat(value)),
      4 * at,
    );
  }
  const sky = new THREE.DataTexture(texels, width, height, THREE.RGBAFormat, THREE.HalfFloatType);
  return Object.assign(sky, { mapping: THREE.EquirectangularReflectionMapping, needsUpdate: true });
}

/** A pool of light and a grid that fade with distance, and a plane for the shadow, all for a model of size 1. */
function makeFloor(): THREE.Object3D {
  const grid = new THREE.ShaderMaterial({
    transparent: true,
    depthWrite: false,
    vertexShader: `varying vec2 at;
      void main() { at = position.xz; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }`,
    fragmentShader: `varying vec2 at;
      void main() {
        vec2 cell = abs(fract(at * 6.0 - 0.5) - 0.5) / fwidth(at * 6.0);
        float line = 1.0 - min(min(cell.x, cell.y), 1.0), fade = 1.0 - smoothstep(0.1, 1.5, length(at));
        gl_FragColor = vec4(0.75, 0.8, 0.9, fade * (0.13 + 0.13 * line));
      }`,
  });
  const plane = new THREE.PlaneGeometry(3, 3).rotateX(-Math.PI / 2);
  const shadow = new THREE.Mesh(plane, new THREE.ShadowMaterial({ opacity: 0.35, depthWrite: false }));
  Object.assign(shadow, { receiveShadow: true, renderOrder: -1 });
  return new THREE.Group().add(Object.assign(new THREE.Mesh(plane, grid), { renderOrder: -2 }), shadow);
}

export class Viewport {
  readonly renderer = new THREE.WebGLRenderer({ antialias: true });
  readonly canvas = this.renderer.domElement;
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(32);
  readonly orbit = new OrbitControls(this.camera, this.canvas);
  readonly floor = makeFloor();
  private readonly sun = new THREE.DirectionalLight(0xfff4e8, 1.9);
  private requested = false;
  private lastFrame?: number;

  /** Called before each frame with the seconds since the last. Returns whether it wants another. */
  onFrame: (seconds: number) => boolean = () => false;
  /** A pointer is in pixels from the canvas's corner. With no drag in return, the press turns the camera. */
  onPress: (pointer: THREE.Vector2, event: PointerEvent) => Drag | undefined = () => undefined;
  onHover: (pointer: THREE.Vector2) => void = () => {};

  constructor(readonly element: HTMLElement) {
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.toneMapping = THREE.NeutralToneMapping;
    Object.assign(this.renderer.shadowMap, { enabled: true, type: THREE.PCFShadowMap });
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(1024);
    this.sun.shadow.radius = 2;
    this.scene.background = new THREE.Color(BACKDROP);
    this.scene.environment = makeSky();
    this.scene.add(this.sun, this.sun.target, this.floor);
    this.floor.visible = false;
    this.orbit.zoomToCursor = true;
    this.orbit.addEventListener('change', () => this.redraw());
    element.append(this.canvas);
    element.addEventListener('pointerdown', (event) => this.press(event), { capture: true });
    this.canvas.addEventListener('pointermove', (event) => event.buttons || this.onHover(this.pointerOf(event)));
    new ResizeObserver(() => this.resize()).observe(element);
  }

  redraw(): void {
    if (this.requested) return;
    this.requested = true;
    requestAnimationFrame((now) => {
      const seconds = (now - (this.lastFrame ?? now)) / 1000;
      if (this.orbit.autoRotate) this.orbit.update(seconds);
      const moving = this.onFrame(seconds) || this.orbit.autoRotate;
      this.renderer.render(this.scene, this.camera);
      this.requested = false;
      this.lastFrame = moving ? now : undefined;
      if (moving) this.redraw();
    });
  }

  /** Puts the floor under the figure, and the light on it. */
  stand(figure: Figure): void {
    const centre = figure.bounds.getCenter(new THREE.Vector3());
    this.floor.position.copy(centre).setY(figure.bounds.min.y);
    this.floor.scale.setScalar(figure.size);
    this.light(centre, 1.2 * figure.size);
    Object.assign(this.camera, { near: figure.size / 100, far: figure.size * 200 }).updateProjectionMatrix();
  }

  /** Shadows are cast within `reach` of the centre. */
  light(centre: THREE.Vector3, reach: number): void {
    this.sun.target.position.copy(centre);
    this.sun.position.copy(centre).addScaledVector(SUN_FROM, 2 * reach);
    const sides = { left: -reach, right: reach, top: reach, bottom: -reach, near: 0, far: 4 * reach };
    Object.assign(this.sun.shadow.camera, sides).updateProjectionMatrix();
  }

  /** Fills the view with the figure: from nearly in front if it stands tall, else more from the side. */
  frame(figure: Figure): void {
    const extent = figure.bounds.getSize(new THREE.Vector3());
    const tall = extent.y > 1.3 * Math.abs(extent.dot(figure.forward));
    const from = figure.forward.applyAxisAngle(THREE.Object3D.DEFAULT_UP, tall ? 0.35 : 0.95).setY(tall ? 0.18 : 0.4);
    const spread = Math.tan(THREE.MathUtils.degToRad(this.camera.fov / 2)) * Math.min(this.camera.aspect, 1);
    figure.bounds.getCenter(this.orbit.target);
    this.camera.position.copy(this.orbit.target).add(from.setLength((0.52 * (extent.length() || 1)) / spread));
    this.orbit.update();
    this.redraw();
  }

  rayAt(pointer: THREE.Vector2): THREE.Ray {
    const { clientWidth, clientHeight } = this.canvas;
    const caster = new THREE.Raycaster();
    const across = new THREE.Vector2((2 * pointer.x) / clientWidth - 1, 1 - (2 * pointer.y) / clientHeight);
    caster.setFromCamera(across, this.camera);
    return caster.ray;
  }

  onScreen(point: THREE.Vector3): THREE.Vector2 {
    const { x, y } = point.clone().project(this.camera);
    return new THREE.Vector2(((x + 1) / 2) * this.canvas.clientWidth, ((1 - y) / 2) * this.canvas.clientHeight);
  }

  /** How far a point moves, square to the view, when it is dragged from one pointer to another. */
  shift(point: THREE.Vector3, from: THREE.Vector2, to: THREE.Vector2): THREE.Vector3 {
    const facing = this.camera.getWorldDirection(new THREE.Vector3());
    const plane = new THREE.Plane().setFromNormalAndCoplanarPoint(facing, point);
    const hit = (pointer: THREE.Vector2) => this.rayAt(pointer).intersectPlane(plane, new THREE.Vector3());
    return (hit(to) ?? point.clone()).sub(hit(from) ?? point);
  }

  still(): Promise<Blob | null> {
    this.renderer.render(this.scene, this.camera);
    return new Promise((resolve) => this.canvas.toBlob(resolve));
  }

  private pointerOf(event: PointerEvent): THREE.Vector2 {
    const { left, top } = this.canvas.getBoundingClientRect();
    return new THREE.Vector2(event.clientX - left, event.clientY - top);
  }

  private press(event: PointerEvent): void {
    const drag = event.button === 0 && event.target === this.canvas && this.onPress(this.pointerOf(event), event);
    this.redraw();
    if (!drag) return;
    event.stopPropagation();
    const held = new AbortController();
    const move = (moved: PointerEvent) => {
      drag.move(this.pointerOf(moved));
      this.redraw();
    };
    const end = () => {
      held.abort();
      drag.end();
      this.redraw();
    };
    addEventListener('pointermove', move, { signal: held.signal });
    for (const type of ['pointerup', 'pointercancel']) addEventListener(type, end, { signal: held.signal });
  }

  private resize(): void {
    const { clientWidth, clientHeight } = this.element;
    if (!clientWidth || !clientHeight) return;
    this.renderer.setSize(clientWidth, clientHeight);
    this.camera.aspect = clientWidth / clientHeight;
    this.camera.updateProjectionMatrix();
    this.renderer.render(this.scene, this.camera); // resizing clears the canvas
    this.redraw();
  }
}
