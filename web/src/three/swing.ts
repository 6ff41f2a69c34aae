import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import { refuse } from '../checks.js';
import { Springs, TRANSFORM_LENGTH } from '../springs.js';
import type { Driver, Subject } from './driver.js';
import { isBone, isWithin, nodesUnder, resolve, rootsOf } from './find.js';
import type { Tuning } from './options.js';

const LOOSE_WORDS = /^(tail|ears?|hair|ponytail|braid|skirt|cape|cloak|scarf|ribbon|antenna|tentacle)$/i;
const LIMB_END_BONES = 2;
const GRAVITY = [0, -9.81, 0], STILL_AIR = [0, 0, 0];

/** The nodes that swing now. */
const swinging = new WeakSet<Object3D>();

const position = new Vector3(), rotation = new Quaternion(), size = new Vector3(), origin = new Vector3();
const IDENTITY = new Matrix4();

/** By whole words, so that a forearm is no ear. */
function isNamedLoose({ name }: Object3D): boolean {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).some((word) => LOOSE_WORDS.test(word));
}

/** The last few bones before each leaf, short of any fork and of the skeleton's top. */
function limbEnds(bones: readonly Object3D[]): Object3D[] {
  const below = (bone: Object3D) => bone.children.filter(isBone).length;
  return bones.filter((bone) => !below(bone) && isBone(bone.parent)).map((bone) => {
    for (let taken = 1; taken < LIMB_END_BONES; taken++)
      if (bone.parent && below(bone.parent) === 1 && isBone(bone.parent.parent)) bone = bone.parent;
    return bone;
  });
}

function chooseChains({ object, bones }: Subject): Object3D[] {
  const all = nodesUnder(rootsOf(object)).filter(isBone), free = all.filter((bone) => !swinging.has(bone));
  const named = free.filter(isNamedLoose);
  const chosen = bones ? resolve('bone', bones, object) : named.length ? named : limbEnds(free);
  if (!chosen.length && free.length < all.length) refuse('the bones swing already; dispose of that first');
  if (!chosen.length) refuse('the object has no bones to swing; jelly works on any mesh');
  return [...new Set(chosen)].filter((top) => !isWithin(top.parent, chosen));
}

function putTransform(pose: Float32Array, index: number): void {
  position.toArray(pose, TRANSFORM_LENGTH * index);
  rotation.toArray(pose, TRANSFORM_LENGTH * index + 3);
  size.toArray(pose, TRANSFORM_LENGTH * index + 7);
}

interface Joint {
  node: Object3D;
  /** Its own matrix, if it did not compose one from its position, quaternion and scale. */
  fixedMatrix?: Matrix4;
}

/**
 * Spring bones. The swing goes into each bone's matrix, and its quaternion stays the animated one: a mixer blends with
 * what it finds there, and does not write it again while a clip holds still.
 *
 * The solver's nodes are first one for each chain's parent, wherever in the scene that is, and then the joints.
 */
export class Swing implements Driver {
  readonly #subject: Subject;
  readonly #tops: Object3D[];
  readonly #joints: Joint[] = [];
  readonly #springs: Springs;
  readonly #root = new Float32Array(TRANSFORM_LENGTH);
  readonly #pose: Float32Array;
  readonly #swung: Float32Array;
  #started = false;

  constructor(subject: Subject) {
    this.#subject = subject;
    this.#tops = chooseChains(subject);
    const parents = this.#tops.map(() => -1);
    const add = (node: Object3D, parent: number): number => {
      if (swinging.has(node)) refuse(`"${node.name}" swings already; dispose of that first`);
      const index = parents.push(parent) - 1;
      this.#joints.push({ node, fixedMatrix: node.matrixAutoUpdate ? undefined : node.matrix.clone() });
      // What hangs from a bone just goes with it.
      for (const child of node.children) if (isBone(child) || !isBone(node)) add(child, index);
      return index;
    };
    const chains = this.#tops.map((top, anchor) => ({ node: add(top, anchor) }));
    this.#pose = new Float32Array(TRANSFORM_LENGTH * parents.length);
    this.#swung = this.#pose.slice();
    this.#readPose();
    const { floor, scale } = subject;
    const colliders = typeof floor === 'number' ? [{ shape: 'plane', position: [0, floor * scale, 0] } as const] : [];
    this.#springs = new Springs({ parents, pose: this.#pose, root: this.#root, chains, colliders });
    for (const { node } of this.#joints) {
      node.matrixAutoUpdate = false;
      swinging.add(node);
    }
  }

  update(seconds: number): void {
    const swung = this.#swung;
    // A mixer's first frame is a jump from the bind pose, which would lash every chain.
    if (!this.#started) this.reset();
    this.#started ||= seconds > 0;
    if (this.#readPose()) this.#springs.update(seconds, this.#pose, swung, this.#root);
    else swung.set(this.#pose);
    for (let j = 0, at = TRANSFORM_LENGTH * this.#tops.length; j < this.#joints.length; j++, at += TRANSFORM_LENGTH) {
      this.#readJoint(this.#joints[j]);
      this.#joints[j].node.matrix.compose(position, rotation.fromArray(swung, at + 3), size);
    }
    this.#updateMatrices();
  }

  tune({ softness, dampingRatio, springs, gravity = GRAVITY, wind = STILL_AIR }: Tuning): void {
    for (let c = 0; c < this.#tops.length; c++) this.#springs.setChain(c, { ...springs, softness, dampingRatio });
    this.#springs.setForces(gravity, wind);
  }

  reset(): void {
    if (this.#readPose()) this.#springs.reset(this.#pose, this.#root);
  }

  dispose(): void {
    for (const { node, fixedMatrix } of this.#joints) {
      if (fixedMatrix) node.matrix.copy(fixedMatrix);
      else node.matrixAutoUpdate = true;
      swinging.delete(node);
    }
    this.#updateMatrices();
    this.#springs.dispose();
  }

  #updateMatrices(): void {
    for (let c = 0; c < this.#tops.length; c++) this.#tops[c].updateMatrixWorld(true);
  }

  #readJoint({ node, fixedMatrix }: Joint): void {
    if (fixedMatrix) return void fixedMatrix.decompose(position, rotation, size);
    position.copy(node.position);
    rotation.copy(node.quaternion);
    size.copy(node.scale);
  }

  /** Returns false if a chain's parent is scaled to nothing, and so has no rotation to swing from. */
  #readPose(): boolean {
    const { object, scale } = this.#subject, tops = this.#tops;
    position.copy(origin.setFromMatrixPosition(object.matrixWorld)).multiplyScalar(scale);
    rotation.identity();
    size.setScalar(scale);
    putTransform(this.#root, 0);
    let whole = true;
    for (let c = 0; c < tops.length; c++) {
      (tops[c].parent?.matrixWorld ?? IDENTITY).decompose(position, rotation, size);
      position.sub(origin);
      whole &&= Number.isFinite(rotation.length());
      rotation.normalize();
      putTransform(this.#pose, c);
    }
    for (let j = 0; j < this.#joints.length; j++) {
      this.#readJoint(this.#joints[j]);
      putTransform(this.#pose, tops.length + j);
    }
    return whole;
  }
}
