import {
  type AnimationClip, Box3, DoubleSide, Group, LoadingManager, type Mesh, type Object3D, type SkinnedMesh, type Texture, Vector3,
} from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

export interface Model {
  /** It is 1 unit across, and stands on its own origin. */
  root: Object3D;
  height: number;
  meshes: Mesh[];
  bones: Object3D[];
  clips: AnimationClip[];
  /** The files that its textures are in, which are not read. */
  lacking: string[];
}

const draco = new DRACOLoader().setDecoderPath('three/examples/jsm/libs/draco/gltf/');

const GLB_HEADER_BYTES = 12;

function checkHeader(bytes: ArrayBuffer): void {
  const start = new TextDecoder().decode(bytes.slice(0, 64)), { byteLength } = bytes;
  if (/^\s*\{/.test(start)) return;
  if (!start.startsWith('glTF')) throw new Error('it is not a GLB file');
  if (byteLength < GLB_HEADER_BYTES || byteLength < new DataView(bytes).getUint32(8, true))
    throw new Error(`it is cut short, at ${byteLength} bytes`);
}

/** The loader's errors speak of its own insides, and Draco's are a worker's messages. */
function explain(error: unknown): never {
  if (!(error instanceof Error)) throw new Error('its Draco data is damaged');
  if (error.message.includes('KTX2')) throw new Error('its textures are KTX2; export them as PNG, JPEG or WebP');
  throw error.name === 'Error' ? error : new Error(`it is damaged (${error.message})`);
}

function parse(bytes: ArrayBuffer, lacking: string[]): Promise<GLTF> {
  checkHeader(bytes);
  const manager = new LoadingManager().setURLModifier((address) => {
    if (/^(blob|data):/.test(address)) return address;
    lacking.push(address);
    throw new Error(`it needs another file, "${address}"; export it as a single GLB`);
  });
  return new GLTFLoader(manager).setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder).parseAsync(bytes, '').catch(explain);
}

export async function loadModel(bytes: ArrayBuffer): Promise<Model> {
  const lacking: string[] = [], { scene, animations } = await parse(bytes, lacking);
  const meshes: Mesh[] = [], bones: Object3D[] = [];
  scene?.traverse((node) => {
    if ('isMesh' in node) meshes.push(node as Mesh);
    if ('isBone' in node) bones.push(node);
  });
  if (!meshes.length) throw new Error('it has no triangles');
  for (const mesh of meshes) {
    Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false });
    for (const material of [mesh.material].flat()) material.side = DoubleSide; // Cloth shows its back.
  }

  scene.updateMatrixWorld(true);
  const box = new Box3().setFromObject(scene, true), sides = box.getSize(new Vector3());
  const size = Math.max(sides.x, sides.y, sides.z);
  if (!Number.isFinite(size) || size <= 0) throw new Error('its vertices have no size, or are not numbers');
  const fitted = new Group().add(scene);
  fitted.scale.setScalar(1 / size);
  box.getCenter(fitted.position).setY(box.min.y).divideScalar(-size);
  return { root: new Group().add(fitted), height: sides.y / size, meshes, bones, clips: animations, lacking };
}

export function disposeModel({ root, meshes }: Model): void {
  root.removeFromParent();
  for (const mesh of meshes) {
    mesh.geometry.dispose();
    (mesh as SkinnedMesh).skeleton?.dispose();
    for (const material of [mesh.material].flat()) {
      for (const value of Object.values(material)) if ((value as Texture | null)?.isTexture) (value as Texture).dispose();
      material.dispose();
    }
  }
}
