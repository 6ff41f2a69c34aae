import {
  Bone, Box3, BufferAttribute, BufferGeometry, DetachedBindMode, DynamicDrawUsage, Matrix3, Matrix4, type Mesh, Skeleton,
  type SkinnedMesh, Sphere,
} from 'three';
import type { Kind } from './options.js';
import type { Part } from './part.js';
import { copyOf, transformVertices, type VertexArrays } from './vertices.js';

/** The meshes that are soft now. */
export const displays = new WeakMap<Mesh, Display>();

const toMesh = new Matrix4(), normalMatrix = new Matrix3();

/** Gives every vertex to one more bone that never moves, so that the GPU leaves them where they are put. The mesh keeps
 *  its own bones, which clips and code may look up through it. Returns what undoes this. */
function bypassSkinning(mesh: SkinnedMesh, box: Box3, sphere: Sphere): () => void {
  const { skeleton, bindMode, boundingBox, boundingSphere, geometry } = mesh, bindMatrix = mesh.bindMatrix.clone();
  const length = 4 * geometry.attributes.position.count;
  const weights = Float32Array.from({ length }, (_, i) => (i % 4 ? 0 : 1));
  geometry.setAttribute('skinIndex', new BufferAttribute(new Uint16Array(length).fill(skeleton.bones.length), 4));
  geometry.setAttribute('skinWeight', new BufferAttribute(weights, 4));
  const still = new Skeleton([...skeleton.bones, new Bone()], [...skeleton.boneInverses, new Matrix4()]);
  Object.assign(mesh, { bindMode: DetachedBindMode, boundingBox: box, boundingSphere: sphere }).bind(still, new Matrix4());
  return () => {
    still.dispose();
    Object.assign(mesh, { bindMode, boundingBox, boundingSphere }).bind(skeleton, bindMatrix);
    mesh.updateMatrixWorld();
  };
}

/** Shows simulated vertices on a mesh, through a geometry of its own: the original may be shared, and is not touched. */
export class Display {
  readonly #geometry: BufferGeometry;
  readonly #vertices: VertexArrays;
  readonly #attributes: BufferAttribute[] = [];
  readonly #box = new Box3();
  readonly #sphere = new Sphere();
  readonly #shownBy = new Matrix4().makeScale(0, 0, 0);
  readonly #restoreSkinning?: () => void;

  constructor(readonly part: Part, readonly kind: Kind) {
    const geometry = (this.#geometry = new BufferGeometry().copy(part.geometry));
    const { positions, normals, tangents } = (this.#vertices = copyOf(part.rest));
    for (const [name, array, width] of [['position', positions, 3], ['normal', normals, 3], ['tangent', tangents, 4]] as const) {
      if (!array) continue;
      const attribute = new BufferAttribute(array, width).setUsage(DynamicDrawUsage);
      geometry.setAttribute(name, attribute);
      this.#attributes.push(attribute);
    }
    geometry.morphAttributes = {};
    geometry.boundingBox = this.#box;
    geometry.boundingSphere = this.#sphere;
    part.mesh.geometry = geometry;
    if (part.skin) this.#restoreSkinning = bypassSkinning(part.mesh as SkinnedMesh, this.#box, this.#sphere);
    displays.set(part.mesh, this);
  }

  /** With `unchanged`, the vertices are those of last time, and nothing is uploaded unless something has moved. */
  show(vertices: VertexArrays, toWorld: Matrix4, unchanged = false): void {
    toMesh.copy(this.part.mesh.matrixWorld).invert().multiply(toWorld);
    if (unchanged && toMesh.equals(this.#shownBy)) return;
    this.#shownBy.copy(toMesh);
    // Skinning turns normals as it does any direction, so that is what must be undone.
    if (this.part.skin) normalMatrix.setFromMatrix4(toMesh);
    else normalMatrix.getNormalMatrix(toMesh);
    transformVertices(vertices, this.#vertices, toMesh, normalMatrix);
    for (let a = 0; a < this.#attributes.length; a++) this.#attributes[a].needsUpdate = true;
    this.#box.setFromArray(this.#vertices.positions).getBoundingSphere(this.#sphere);
  }

  dispose(): void {
    this.part.mesh.geometry = this.part.geometry;
    this.#restoreSkinning?.();
    this.#geometry.dispose();
    displays.delete(this.part.mesh);
  }
}
