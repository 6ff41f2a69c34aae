import { type BufferGeometry, DetachedBindMode, Matrix4, type Mesh, type Object3D, type Skeleton } from 'three';
import { isSkinned } from './find.js';
import { decode, type VertexArrays } from './vertices.js';

interface Skin {
  skeleton: Skeleton;
  bindMatrix: Matrix4;
  /** Set if the skin is detached, and so is carried by its mesh as well as by its bones. */
  unbind?: Matrix4;
  boneIndices: Float32Array;
  boneWeights: Float32Array;
}

function trianglesOf({ index, attributes, drawRange }: BufferGeometry): Uint32Array {
  const end = Math.min((index ?? attributes.position).count, drawRange.start + drawRange.count);
  const length = 3 * Math.floor(Math.max(end - drawRange.start, 0) / 3);
  return Uint32Array.from({ length }, (_, i) => (index ? index.getX(drawRange.start + i) : drawRange.start + i));
}

/** A mesh as it was before it was made soft, in plain arrays. One without a skin has a single joint: itself. */
export class Part {
  readonly geometry: BufferGeometry;
  readonly rest: VertexArrays;
  readonly triangles: Uint32Array;
  readonly skin?: Skin;
  readonly joints: readonly Object3D[];

  constructor(readonly mesh: Mesh) {
    const { position, normal, tangent, skinIndex, skinWeight } = mesh.geometry.attributes;
    this.geometry = mesh.geometry;
    this.rest = {
      positions: decode(position, 3),
      normals: normal && decode(normal, 3),
      tangents: tangent && decode(tangent, 4),
    };
    this.triangles = trianglesOf(mesh.geometry);
    if (isSkinned(mesh))
      this.skin = {
        skeleton: mesh.skeleton,
        bindMatrix: mesh.bindMatrix.clone(),
        unbind: mesh.bindMode === DetachedBindMode ? mesh.bindMatrix.clone().invert() : undefined,
        boneIndices: decode(skinIndex, 4),
        boneWeights: decode(skinWeight, 4),
      };
    this.joints = this.skin?.skeleton.bones ?? [mesh];
  }

  get vertexCount(): number {
    return this.rest.positions.length / 3;
  }

  sharesJoints({ skin }: Part): boolean {
    const own = this.skin;
    if (!own || !skin || own.unbind || skin.unbind) return false;
    return own.skeleton === skin.skeleton && own.bindMatrix.equals(skin.bindMatrix);
  }

  /** From the geometry to the world, for what that joint moves, as three.js's own skinning has it. */
  jointMatrix(joint: number, out: Matrix4): Matrix4 {
    if (!this.skin) return out.copy(this.mesh.matrixWorld);
    const { skeleton, bindMatrix, unbind } = this.skin;
    out.multiplyMatrices(skeleton.bones[joint].matrixWorld, skeleton.boneInverses[joint]).multiply(bindMatrix);
    return unbind ? out.premultiply(unbind).premultiply(this.mesh.matrixWorld) : out;
  }

  /** Whether its faces are wound the other way in the world. */
  mirrored(): boolean {
    return this.jointMatrix(this.skin?.boneIndices[0] ?? 0, new Matrix4()).determinant() < 0;
  }
}
