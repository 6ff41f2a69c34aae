import { Matrix4, type Object3D, Vector3 } from 'three';
import type { Part } from './part.js';

const matrix = new Matrix4(), toBody = new Matrix4();

/** The joints of several parts, end to end, in a body's own space: metres from its place, along the world's axes. */
export class Palette {
  readonly joints: Object3D[] = [];
  readonly matrices: Float32Array;
  readonly #owners: Part[] = [];
  readonly #firstJoints = new Map<Part, number>();

  constructor(parts: readonly Part[], readonly scale: number) {
    for (const part of parts) {
      const owner = this.#owners.find((other) => other.sharesJoints(part));
      this.#firstJoints.set(part, owner ? this.firstJoint(owner) : this.joints.length);
      if (owner) continue;
      this.#owners.push(part);
      for (const joint of part.joints) this.joints.push(joint);
    }
    this.matrices = new Float32Array(16 * this.joints.length);
  }

  firstJoint(part: Part): number {
    return this.#firstJoints.get(part) ?? 0;
  }

  /** A view that follows `matrices`. */
  viewOf(part: Part): Float32Array {
    const first = this.firstJoint(part);
    return this.matrices.subarray(16 * first, 16 * (first + part.joints.length));
  }

  /** Takes in the present pose. */
  read(place: Vector3): void {
    toBody.makeScale(this.scale, this.scale, this.scale).setPosition(-place.x, -place.y, -place.z);
    for (let p = 0, at = 0; p < this.#owners.length; p++) {
      const part = this.#owners[p];
      for (let j = 0; j < part.joints.length; j++, at += 16)
        part.jointMatrix(j, matrix).premultiply(toBody).toArray(this.matrices, at);
    }
  }

  /** The skeleton as it is now. A joint's parent is the nearest above it that is here. */
  skeleton(place: Vector3): { jointPositions: number[]; jointParents: number[]; jointBones: number[] } {
    const first = new Map<Object3D | null, number>([[null, -1]]);
    this.joints.forEach((joint, index) => first.has(joint) || first.set(joint, index));
    const nearest = (node: Object3D | null): number => first.get(node) ?? nearest(node?.parent ?? null);
    const position = (joint: Object3D) => new Vector3().setFromMatrixPosition(joint.matrixWorld);
    return {
      jointPositions: this.joints.flatMap((joint) => position(joint).multiplyScalar(this.scale).sub(place).toArray()),
      jointParents: this.joints.map((joint) => nearest(joint.parent)),
      jointBones: this.joints.map(nearest),
    };
  }
}
