// Carries a user's vertex arrays in and out of the module, through an `lmb_vertex_streams`.
import { checkOutput, refuse } from './checks.js';
import type { Pointer } from './exports.js';
import { getFloats, putFloats, setWordAt, wordAt } from './runtime.js';
import type { FloatArray, Vertices } from './types.js';

const STREAMS = [
  { name: 'positions', width: 3, field: 'lmb_vertex_streams.positions' },
  { name: 'normals', width: 3, field: 'lmb_vertex_streams.normals' },
  { name: 'tangents', width: 4, field: 'lmb_vertex_streams.tangents' },
] as const;

/** Checks the arrays' lengths, and gives the bytes that they need. */
export function measureStreams(vertices: Vertices, count: number): number {
  if (typeof vertices !== 'object' || !vertices || 'length' in vertices) refuse('vertices must be { positions, normals, tangents }');
  let size = 0;
  for (let s = 0; s < STREAMS.length; s++) {
    const array = vertices[STREAMS[s].name];
    if (!array) continue;
    checkOutput(STREAMS[s].name, array, count * STREAMS[s].width);
    size += 4 * array.length;
  }
  return size;
}

/** Points the struct at room from `data` on, with or without the arrays' content, and returns where that room ends. */
export function placeStreams(struct: Pointer, data: Pointer, vertices: Vertices, withContent: boolean): Pointer {
  for (let s = 0; s < STREAMS.length; s++) {
    const array = vertices[STREAMS[s].name];
    if (!array) continue;
    setWordAt(struct, STREAMS[s].field, data);
    if (withContent) putFloats(data, array);
    data += 4 * array.length;
  }
  return data;
}

export function readStreams(struct: Pointer, out: Vertices): void {
  for (let s = 0; s < STREAMS.length; s++) {
    const array: FloatArray | undefined = out[STREAMS[s].name];
    if (array) getFloats(wordAt(struct, STREAMS[s].field), array);
  }
}
