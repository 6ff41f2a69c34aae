import type { BufferAttribute, InterleavedBufferAttribute, Matrix3, Matrix4 } from 'three';
import type { FloatArray } from '../types.js';

export interface VertexArrays {
  positions: FloatArray;
  normals?: FloatArray;
  tangents?: FloatArray;
}

/** Packed floats from an attribute of any type and layout. Components that it lacks are 0. */
export function decode(attribute: BufferAttribute | InterleavedBufferAttribute, width: number): Float32Array {
  const out = new Float32Array(attribute.count * width), size = Math.min(attribute.itemSize, width);
  // Half floats are decoded by these four, and not by `getComponent`.
  for (let v = 0; v < attribute.count; v++) {
    out[v * width] = attribute.getX(v);
    if (size > 1) out[v * width + 1] = attribute.getY(v);
    if (size > 2) out[v * width + 2] = attribute.getZ(v);
    if (size > 3) out[v * width + 3] = attribute.getW(v);
  }
  return out;
}

export function copyOf({ positions, normals, tangents }: VertexArrays): VertexArrays {
  return { positions: positions.slice(), normals: normals?.slice(), tangents: tangents?.slice() };
}

function transformPoints(from: FloatArray, to: FloatArray, m: readonly number[]): void {
  for (let i = 0; i < from.length; i += 3) {
    const x = from[i], y = from[i + 1], z = from[i + 2];
    to[i] = m[0] * x + m[4] * y + m[8] * z + m[12];
    to[i + 1] = m[1] * x + m[5] * y + m[9] * z + m[13];
    to[i + 2] = m[2] * x + m[6] * y + m[10] * z + m[14];
  }
}

/** `rows` is 3 or 4, the size of the matrix. A tangent's sign is left as `to` has it. */
function transformDirections(from: FloatArray, to: FloatArray, width: number, m: readonly number[], rows: number): void {
  for (let i = 0; i < from.length; i += width) {
    const a = from[i], b = from[i + 1], c = from[i + 2];
    const x = m[0] * a + m[rows] * b + m[2 * rows] * c;
    const y = m[1] * a + m[rows + 1] * b + m[2 * rows + 1] * c;
    const z = m[2] * a + m[rows + 2] * b + m[2 * rows + 2] * c;
    const shrink = 1 / (Math.sqrt(x * x + y * y + z * z) || 1);
    to[i] = x * shrink;
    to[i + 1] = y * shrink;
    to[i + 2] = z * shrink;
  }
}

export function transformVertices(from: VertexArrays, to: VertexArrays, matrix: Matrix4, normalMatrix: Matrix3): void {
  transformPoints(from.positions, to.positions, matrix.elements);
  if (from.normals && to.normals) transformDirections(from.normals, to.normals, 3, normalMatrix.elements, 3);
  if (from.tangents && to.tangents) transformDirections(from.tangents, to.tangents, 4, matrix.elements, 4);
}
