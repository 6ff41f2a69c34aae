import {
  CircleGeometry, DirectionalLight, Mesh, NeutralToneMapping, PCFSoftShadowMap, PerspectiveCamera, PMREMGenerator,
  PolarGridHelper, Scene, ShadowMaterial, WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';

export const FLOOR_RADIUS = 2.5;

function sun(): DirectionalLight {
  const light = new DirectionalLight(0xffffff, 2);
  light.position.set(2, 5, 3);
  light.castShadow = true;
  light.shadow.mapSize.setScalar(1024);
  light.shadow.normalBias = 0.015;
  Object.assign(light.shadow.camera, { left: -FLOOR_RADIUS, right: FLOOR_RADIUS, bottom: -FLOOR_RADIUS, top: FLOOR_RADIUS, far: 12 });
  return light;
}

function floor(): Mesh {
  const shade = new ShadowMaterial({ color: 0x1c2c48, opacity: 0.3, depthWrite: false });
  const disc = new Mesh(new CircleGeometry(FLOOR_RADIUS, 48).rotateX(-Math.PI / 2), shade);
  disc.receiveShadow = true;
  return disc.add(new PolarGridHelper(FLOOR_RADIUS, 0, 5, 96, 0xaebfd6, 0xaebfd6));
}

/** The lights, floor and camera, for a model that is 1 unit across and stands at the origin. */
export class View {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(35, 1, 0.05, 50);
  readonly orbit: OrbitControls;
  readonly #renderer: WebGLRenderer;

  constructor(readonly canvas: HTMLCanvasElement) {
    const renderer = (this.#renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true }));
    renderer.toneMapping = NeutralToneMapping;
    renderer.shadowMap.enabled = true;
    renderer.shadowMap.type = PCFSoftShadowMap;
    this.scene.environment = new PMREMGenerator(renderer).fromScene(new RoomEnvironment(), 0, 0.1, 100, { size: 32 }).texture;
    this.scene.environmentIntensity = 0.6;
    this.scene.add(sun(), floor());

    this.camera.position.set(1.75, 1.25, 2);
    this.orbit = new OrbitControls(this.camera, canvas);
    this.orbit.target.set(0, 0.5, 0);
    Object.assign(this.orbit, { minDistance: 0.5, maxDistance: 12, maxPolarAngle: 0.53 * Math.PI });
    this.orbit.update();

    new ResizeObserver(() => {
      renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
      renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
      this.camera.aspect = canvas.clientWidth / canvas.clientHeight;
      this.camera.updateProjectionMatrix();
      this.draw();
    }).observe(canvas);
  }

  draw(): void {
    this.#renderer.render(this.scene, this.camera);
  }
}
