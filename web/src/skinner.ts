import { checkOptions, countOf, refuse, refuseUnknown } from './checks.js';
import { Owned } from './owned.js';
import {
  bytes, check, context, copyFloats, copyWords, core, failure, layoutOf, putFloats, setWordAt, stage, take, withTemporaries,
} from './runtime.js';
import { measureStreams, placeStreams, readStreams } from './streams.js';
import { desc, type Fields } from './structs.js';
import type { Vertices } from './types.js';

export interface SkinnerOptions {
  /** The bind pose: three numbers a vertex, and four for tangents. */
  positions: ArrayLike<number>;
  normals?: ArrayLike<number>;
  tangents?: ArrayLike<number>;
  /** The same number for each vertex. Weights are scaled to sum to 1. */
  boneIndices: ArrayLike<number>;
  boneWeights: ArrayLike<number>;
}

/** @internal */
export function influenceFields(count: number, indices?: ArrayLike<number>, weights?: ArrayLike<number>): Fields {
  if (!indices || !weights) refuse('boneIndices and boneWeights must both be given');
  const components = count && countOf('boneWeights', weights, count);
  if (count && !components) refuse('boneWeights is empty');
  return {
    'bone_indices.data': copyWords('boneIndices', indices, weights.length),
    'bone_indices.components': components,
    'bone_indices.type': layoutOf('LMB_U32'),
    'bone_weights.data': copyFloats('boneWeights', weights, weights.length),
    'bone_weights.components': components,
  };
}

/** Linear-blend skinning, which gives the vertices that `Body.addOffsets` adds to. It copies its arrays. */
export class Skinner extends Owned {
  readonly vertexCount: number;

  constructor(options: SkinnerOptions) {
    const { positions, normals, tangents, boneIndices, boneWeights, ...rest } = checkOptions('a skinner', options);
    refuseUnknown('a skinner', rest);
    const count = countOf('positions', positions, 3);
    const pointer = withTemporaries(() => {
      const skin = desc('lmb_skinner_desc', {
        context,
        vertex_count: count,
        'positions.data': copyFloats('positions', positions, 3 * count),
        'normals.data': copyFloats('normals', normals, 3 * count),
        'tangents.data': copyFloats('tangents', tangents, 4 * count),
        ...influenceFields(count, boneIndices, boneWeights),
      });
      return check(core.lmb_skinner_create(skin, failure));
    });
    super('skinner', pointer, core.lmb_skinner_destroy);
    this.vertexCount = count;
  }

  /**
   * Writes the skinned vertices, with unit normals and tangents.
   * @param joints Each joint's transform × its inverse bind matrix, as 16 numbers by columns.
   * @param source Skinned in place of the bind pose, as after morphing. It may be `out`.
   */
  apply(joints: ArrayLike<number>, out: Vertices, source?: Vertices): void {
    const skinner = this.enter(), count = countOf('joints', joints, 16);
    const size = measureStreams(out, this.vertexCount) + (source ? measureStreams(source, this.vertexCount) : 0);
    const palette = putFloats(stage(4 * joints.length + size), joints), job = take(layoutOf('lmb_skin_job'));
    const streams = job + layoutOf('lmb_skin_job.out');
    const end = placeStreams(streams, palette + 4 * joints.length, out, false);
    if (source) placeStreams(job + layoutOf('lmb_skin_job.source'), end, source, true);
    setWordAt(job, 'lmb_skin_job.joints', palette);
    setWordAt(job, 'lmb_skin_job.joint_count', count);
    bytes()[job + layoutOf('lmb_skin_job.unit_normals')] = 1;
    check(core.lmb_skinner_apply(skinner, job, failure));
    readStreams(streams, out);
  }
}
