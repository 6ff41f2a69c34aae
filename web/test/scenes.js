import { readFile } from 'node:fs/promises';
import { Box3, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { repeat } from './support.js';

const PUP = await readFile(new URL('../../samples/scenes/pup.glb', import.meta.url));

export async function loadPup() {
  const { scene, animations } = await new GLTFLoader().parseAsync(new Uint8Array(PUP).buffer, '');
  return { scene, hop: animations[0], mesh: scene.getObjectByName('pup') };
}

/** Where three.js itself puts the mesh's vertices in the world, after morphing and skinning. */
export function drawn(mesh) {
  let top = mesh;
  while (top.parent) top = top.parent;
  top.updateMatrixWorld(true);
  const positions = [], point = new Vector3();
  repeat(mesh.geometry.attributes.position.count, (v) => positions.push(...mesh.localToWorld(mesh.getVertexPosition(v, point))));
  return positions;
}

export function boundsOf(mesh) {
  return new Box3().setFromArray(drawn(mesh));
}
