import { Matrix3, Matrix4 } from 'three';
import { Skinner } from '../skinner.js';
import type { FloatArray } from '../types.js';
import type { Part } from './part.js';
import { copyOf, decode, transformVertices, type VertexArrays } from './vertices.js';

const matrix = new Matrix4(), normalMatrix = new Matrix3();

function morphDifferences({ geometry }: Part, name: 'position' | 'normal', rest?: FloatArray): Float32Array[] {
  if (!rest) return [];
  return (geometry.morphAttributes[name] ?? []).map((target) => {
    const values = decode(target, 3);
    return geometry.morphTargetsRelative ? values : values.map((value, i) => value - rest[i]);
  });
}

function morph(rest: FloatArray, differences: Float32Array[], weights: readonly number[], out: FloatArray): void {
  out.set(rest);
  for (let t = 0; t < differences.length; t++) {
    const weight = weights[t], difference = differences[t];
    if (weight) for (let i = 0; i < out.length; i++) out[i] += weight * difference[i];
  }
}

/** Morphs and skins a part on the CPU. */
export class Poser {
  readonly vertices: VertexArrays;
  readonly #part: Part;
  readonly #skinner?: Skinner;
  readonly #positionMorphs: Float32Array[];
  readonly #normalMorphs: Float32Array[];

  constructor(part: Part) {
    this.#part = part;
    this.vertices = copyOf(part.rest);
    this.#positionMorphs = morphDifferences(part, 'position', part.rest.positions);
    this.#normalMorphs = morphDifferences(part, 'normal', part.rest.normals);
    if (part.skin)
      this.#skinner = new Skinner({ ...part.rest, boneIndices: part.skin.boneIndices, boneWeights: part.skin.boneWeights });
  }

  /** Fills `vertices`, given the part's own joints. */
  pose(joints: Float32Array): VertexArrays {
    const { vertices } = this, { rest, mesh } = this.#part, weights = mesh.morphTargetInfluences;
    const morphs = weights && this.#positionMorphs.length + this.#normalMorphs.length > 0;
    if (morphs) {
      morph(rest.positions, this.#positionMorphs, weights, vertices.positions);
      if (rest.normals && vertices.normals) morph(rest.normals, this.#normalMorphs, weights, vertices.normals);
      if (rest.tangents) vertices.tangents?.set(rest.tangents);
    }
    if (this.#skinner) this.#skinner.apply(joints, vertices, morphs ? vertices : undefined);
    else transformVertices(morphs ? vertices : rest, vertices, matrix.fromArray(joints), normalMatrix.getNormalMatrix(matrix));
    return vertices;
  }

  dispose(): void {
    this.#skinner?.dispose();
  }
}
