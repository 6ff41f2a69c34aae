// Finds meshes and bones under an object.
import type { Bone, InstancedMesh, Mesh, Object3D, SkinnedMesh } from 'three';
import { refuse } from '../checks.js';
import { LimberError } from '../error.js';

const MOST_NAMES_LISTED = 40;

export function isBone(node: Object3D | null): node is Bone {
  return Boolean((node as Bone | null)?.isBone);
}

export function isSkinned(mesh: Mesh): mesh is SkinnedMesh {
  const { isSkinnedMesh, skeleton, geometry } = mesh as SkinnedMesh;
  return Boolean(isSkinnedMesh && skeleton?.bones.length && geometry.attributes.skinIndex && geometry.attributes.skinWeight);
}

/** One that is drawn once, from its own vertices. */
function isPlainMesh(node: Object3D): node is Mesh {
  const { isMesh, isInstancedMesh, geometry } = node as InstancedMesh;
  if (!isMesh || isInstancedMesh || 'isBatchedMesh' in node || 'isInstancedBufferGeometry' in geometry) return false;
  return geometry.attributes.position?.count > 0;
}

/** The object's own visibility does not count, as it may be shown later. */
export function meshesUnder(object: Object3D): Mesh[] {
  const meshes = isPlainMesh(object) ? [object] : [];
  for (const child of object.children) child.traverseVisible((node) => isPlainMesh(node) && meshes.push(node));
  return meshes;
}

/** Whether the node is one of these or lies beneath one. */
export function isWithin(node: Object3D | null, tops: readonly Object3D[]): boolean {
  while (node && !tops.includes(node)) node = node.parent;
  return node !== null;
}

export function hangsFromBone(node: Object3D | null): boolean {
  while (node && !isBone(node)) node = node.parent;
  return node !== null;
}

/** The object, and the tops of any of its skeletons that lie outside it, as glTF's do of a lone mesh. */
export function rootsOf(object: Object3D): Object3D[] {
  const roots = [object];
  for (const mesh of meshesUnder(object).filter(isSkinned)) {
    const { bones } = mesh.skeleton;
    for (const bone of bones) if (!isWithin(bone, roots) && !isWithin(bone.parent, bones)) roots.push(bone);
  }
  return roots;
}

export function nodesUnder(roots: readonly Object3D[]): Object3D[] {
  const nodes = new Set<Object3D>();
  for (const root of roots) root.traverse((node) => nodes.add(node));
  return [...nodes];
}

/** A name stands for every node that has it. If none does, the error lists the candidates. */
export function resolve(
  what: 'part' | 'bone', wanted: readonly (Object3D | string)[], object: Object3D,
): Object3D[] {
  if (!Array.isArray(wanted) || !wanted.length) refuse(`${what}s must be an array with something in it`);
  const nodes = nodesUnder(rootsOf(object));
  return wanted.flatMap((item) => {
    const found = nodes.filter((node) => node === item || node.name === item);
    if (found.length) return found;
    const names = nodes.filter(what === 'bone' ? isBone : isPlainMesh).map((node) => node.name).filter(Boolean);
    const listed = names.slice(0, MOST_NAMES_LISTED).join(', ') + (names.length > MOST_NAMES_LISTED ? ', ...' : '');
    const name = typeof item === 'string' ? item : item?.name;
    throw new LimberError('not-found', `the object has no ${what} "${name}"; its ${what}s are: ${listed || 'none'}`);
  });
}
