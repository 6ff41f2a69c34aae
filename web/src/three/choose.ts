// Decides which meshes take part, and which driver moves them.
import { Box3, type Mesh, type Object3D, Vector3 } from 'three';
import { refuse } from '../checks.js';
import { displays } from './display.js';
import type { Driver, Subject } from './driver.js';
import { hangsFromBone, isSkinned, meshesUnder, nodesUnder, resolve } from './find.js';
import { Follower } from './follower.js';
import { Part } from './part.js';
import { longestSide } from './simulation.js';
import { Surface } from './surface.js';
import { Swing } from './swing.js';

const UNCOUNTED = 'points, lines, and hidden or instanced meshes do not count';

/** The longest side of the box round its vertices as they are posed, or round its nodes if it has no meshes. */
export function sizeOf(object: Object3D): number {
  const box = new Box3(), point = new Vector3(), meshes = meshesUnder(object);
  for (const mesh of meshes)
    for (let v = 0; v < mesh.geometry.attributes.position.count; v++) {
      const { x, y, z } = mesh.getVertexPosition(v, point).applyMatrix4(mesh.matrixWorld);
      if (!Number.isFinite(x + y + z)) refuse(`vertex ${v} of "${mesh.name}" is at (${x}, ${y}, ${z}) in the world; expected finite numbers`);
      box.expandByPoint(point);
    }
  if (!meshes.length) for (const node of nodesUnder([object])) box.expandByPoint(point.setFromMatrixPosition(node.matrixWorld));
  return longestSide(box) || refuse(`the object has no size; ${UNCOUNTED}`);
}

function chooseMeshes({ object, parts, kind }: Subject): Mesh[] {
  const all = parts ? [...new Set(resolve('part', parts, object).flatMap(meshesUnder))] : meshesUnder(object);
  const meshes = all.filter((mesh) => !displays.has(mesh)), taken = all.find((mesh) => displays.has(mesh));
  if (taken && (parts || !meshes.length)) refuse(`"${taken.name}" is soft already; dispose of that first`);
  if (!meshes.length) refuse(`there is no mesh in the ${parts ? 'parts' : 'object'} to make ${kind} of; ${UNCOUNTED}`);
  return meshes;
}

function followsBones(mesh: Mesh): boolean {
  return isSkinned(mesh) || hangsFromBone(mesh);
}

/** A mesh that is flesh already is known by what it was before. */
function partOf(mesh: Mesh): Part {
  return displays.get(mesh)?.part ?? new Part(mesh);
}

export function chooseDriver(subject: Subject): Driver {
  const { kind, object, pins } = subject;
  if (kind === 'springs') return new Swing(subject);
  const meshes = chooseMeshes(subject);
  const posed = meshesUnder(object).filter((mesh) => followsBones(mesh) && (displays.get(mesh)?.kind ?? 'flesh') === 'flesh');
  if (kind === 'flesh') {
    const skins = meshes.filter(isSkinned), props = posed.filter((mesh) => !isSkinned(mesh));
    if (!skins.length) refuse('the object has no skin, and flesh needs one to follow; jelly works on any mesh');
    return new Follower(subject, kind, skins.map(partOf), props.map(partOf));
  }
  const wearer = posed.filter((mesh) => !meshes.includes(mesh));
  if (kind === 'cloth' && meshes.some(followsBones) && (wearer.length || pins?.length))
    return new Follower(subject, kind, meshes.map(partOf), wearer.map(partOf));
  return new Surface(subject, kind, meshes.map(partOf));
}
