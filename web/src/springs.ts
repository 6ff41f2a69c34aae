import { checkChoice, checkLength, checkOptions, checkOutput, checkWhole, countOf, refuse, refuseUnknown } from './checks.js';
import type { Pointer } from './exports.js';
import { Owned } from './owned.js';
import {
  check, context, copyFloats, copyWords, core, enumerator, failure, getFloats, layoutOf, putFloats, stage, take, temporary,
  vec3, withTemporaries, words,
} from './runtime.js';
import { restoreSnapshot, saveSnapshot } from './snapshot.js';
import { desc, type Fields, fill, isZero, numberFields } from './structs.js';
import type { FloatArray, Vec3 } from './types.js';

/** The defaults make a lively tail. A chain moves alike however many bones it is cut into. */
export interface SpringSettings {
  /** Divides the stiffness, if the frequency is left to default. Default 1. */
  softness?: number;
  /** 1 just fails to overshoot. Default 0.25. */
  dampingRatio?: number;
  /** Hz, at the chain's tip. Default 1.4; 0 leaves a pendulum. */
  frequency?: number;
  /** The share of gravity that it feels. Default 1 or, with the default frequency, no more than bends it by 6°. */
  gravityScale?: number;
  /** Acceleration for each m/s of air that passes the chain's root. Default 1.5. */
  airDrag?: number;
  /** Radians that a bone may turn from its animated place on its parent. By default, any. */
  maxAngle?: number;
  /** Of the ball at each bone's tail that meets colliders, in the bone's own space. */
  radius?: number;
}

/** This node and all beneath it swing. Where chains overlap, the later counts. */
export interface SpringChain extends SpringSettings {
  node: number;
}

export interface SpringCollider {
  /** The node in whose space it is given. By default it is fixed in the world. */
  node?: number;
  shape: 'sphere' | 'capsule' | 'plane';
  /** A sphere's centre, one end of a capsule's axis, or a point on a plane. */
  position?: Vec3;
  /** The other end of a capsule's axis. */
  end?: Vec3;
  /** Of a plane, pointing out of the solid. Default +y. */
  normal?: Vec3;
  radius?: number;
  /** A sphere or capsule keeps tails in, and not out. */
  inside?: boolean;
}

export interface SpringsOptions {
  /** For each node, its parent or -1. */
  parents: ArrayLike<number>;
  /** The pose to start from, at rest. */
  pose: ArrayLike<number>;
  root?: ArrayLike<number>;
  chains: readonly SpringChain[];
  colliders?: readonly SpringCollider[];
  /** As in `WorldSettings`. */
  gravity?: Vec3;
  wind?: Vec3;
}

/** @internal */
export const TRANSFORM_LENGTH = 10;
const SETTINGS: (keyof SpringSettings)[] = [
  'softness', 'dampingRatio', 'frequency', 'gravityScale', 'airDrag', 'maxAngle', 'radius',
];

function settingsFields(settings: SpringSettings): Fields {
  return numberFields('a spring chain', settings, SETTINGS);
}

function putRoot(root: ArrayLike<number> | undefined): Pointer {
  if (!root) return 0;
  checkLength('root', root, TRANSFORM_LENGTH);
  return putFloats(take(4 * TRANSFORM_LENGTH), root);
}

function describeColliders(colliders: readonly SpringCollider[]): Pointer {
  const size = layoutOf('lmb_spring_collider'), list = temporary(colliders.length * size);
  colliders.forEach(({ node = -1, shape, position, end, normal, radius, inside, ...rest }, index) => {
    refuseUnknown('a spring collider', rest);
    const kind = enumerator('LMB_SPRING', checkChoice('shape', shape, ['sphere', 'capsule', 'plane']));
    fill('lmb_spring_collider', list + index * size, { node, shape: kind, position, end, normal, radius, inside });
  });
  return list;
}

/** `firstJoints` gets where each chain's joints start in the rig's list, and then where the last one's end. */
function create(options: SpringsOptions, firstJoints: number[]): Pointer {
  const { parents, pose, root, chains, colliders = [], gravity, wind, ...rest } = checkOptions('springs', options);
  refuseUnknown('springs', rest);
  if (!Array.isArray(chains) || !Array.isArray(colliders)) refuse('chains and colliders must be arrays');
  const nodeCount = countOf('parents', parents, 1), springs = take(layoutOf('lmb_springs_desc'));
  const skeleton = fill('lmb_spring_skeleton', springs + layoutOf('lmb_springs_desc.skeleton'), {
    node_count: nodeCount,
    parents: copyWords('parents', parents),
    transforms: copyFloats('pose', pose, TRANSFORM_LENGTH * nodeCount),
  });
  const jointSize = layoutOf('lmb_spring_joint'), joints = temporary(chains.length * nodeCount * jointSize);
  const written = take(4);
  let count = 0;
  for (const { node, ...settings } of chains) {
    const tuning = fill('lmb_spring_settings', temporary(layoutOf('lmb_spring_settings')), settingsFields(settings));
    const room = joints + count * jointSize;
    check(core.lmb_spring_fill_chain(context, skeleton, checkWhole('node', node), tuning, room, written, failure));
    firstJoints.push(count);
    count += words()[written / 4];
  }
  firstJoints.push(count);
  fill('lmb_springs_desc', springs, {
    context,
    'rig.joints': joints,
    'rig.joint_count': count,
    'rig.colliders': describeColliders(colliders),
    'rig.collider_count': colliders.length,
    root: putRoot(root),
    gravity,
    disable_gravity: isZero(gravity),
    wind,
  });
  return check(core.lmb_springs_create(springs, failure));
}

/**
 * Spring bones: tails, hair and skirts that swing on top of any animation.
 *
 * A transform is 10 numbers: a position, a quaternion and a scale. A pose is a transform for each node, relative to its
 * parent and before any swing. A root is one transform, which places the skeleton in the world, in metres.
 */
export class Springs extends Owned {
  readonly #poseLength: number;
  readonly #firstJoints: readonly number[];

  constructor(options: SpringsOptions) {
    const firstJoints: number[] = [];
    super('set of springs', withTemporaries(() => create(options, firstJoints)), core.lmb_springs_destroy);
    this.#poseLength = TRANSFORM_LENGTH * options.parents.length;
    this.#firstJoints = firstJoints;
  }

  /** Advances by a frame of any length to this pose, and writes the swinging pose to `out`. Give a fresh pose each
   *  frame: one that already has the swing in it drifts. */
  update(seconds: number, pose: ArrayLike<number>, out: FloatArray, root?: ArrayLike<number>): void {
    const springs = this.enter(), data = this.#putPose(pose);
    checkOutput('out', out, this.#poseLength);
    check(core.lmb_springs_update(springs, seconds, putRoot(root), data, data, failure));
    getFloats(data, out);
  }

  /** Replaces the settings of the chain at that index of `chains`. Its motion carries on. */
  setChain(index: number, settings: SpringSettings): void {
    const springs = this.enter(), first = this.#firstJoints;
    if (!Number.isInteger(index) || index < 0 || index >= first.length - 1)
      refuse(`there is no chain ${index} among ${first.length - 1}`);
    const tuning = desc('lmb_spring_settings', settingsFields(settings));
    for (let joint = first[index]; joint < first[index + 1]; joint++)
      check(core.lmb_springs_set_joint_settings(springs, joint, tuning, failure));
  }

  setForces(gravity: Vec3, wind: Vec3): void {
    check(core.lmb_springs_set_forces(this.enter(), vec3('gravity', gravity), vec3('wind', wind), failure));
  }

  /** Carries the swing and its velocity from the last root to this one, as if nothing had happened. */
  teleport(root: ArrayLike<number>): void {
    check(core.lmb_springs_teleport(this.enter(), putRoot(root), failure));
  }

  /** Starts again, at rest in this pose. */
  reset(pose: ArrayLike<number>, root?: ArrayLike<number>): void {
    check(core.lmb_springs_reset(this.enter(), putRoot(root), this.#putPose(pose), failure));
  }

  /** As `World.save`. */
  save(reuse?: Uint8Array): Uint8Array {
    const springs = this.enter();
    return saveSnapshot(core.lmb_springs_save, springs, reuse);
  }

  /** Puts back these springs, or some that were built the same way. */
  restore(snapshot: Uint8Array): void {
    const springs = this.enter();
    restoreSnapshot(core.lmb_springs_restore, springs, snapshot);
  }

  #putPose(pose: ArrayLike<number>): Pointer {
    checkLength('pose', pose, this.#poseLength);
    return putFloats(stage(4 * this.#poseLength), pose);
  }
}
