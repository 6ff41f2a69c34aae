import { type Kind, soften, type SoftObject, type Tuning } from 'limber/three';
import { type AnimationClip, AnimationMixer, Box3, type Object3D, Vector3 } from 'three';
import type { Model } from './model.js';
import { FLOOR_RADIUS } from './view.js';

export interface Choices {
  kind: Kind;
  part?: Object3D;
  bone?: Object3D;
  clip?: AnimationClip;
  hung: boolean;
}

const DROP_HEIGHT = 0.3;
/** The share of the model's size by which it hangs. */
const HANGER = 0.03;
const WALLS = 12;
/** Radians a second, of the spring by which a model follows the hand. */
const CARRY_RATE = 18;

/** Whether it leaves its animation and falls. Cloth that is only one part is worn, if there is a skeleton. */
export function falls({ kind, part }: Choices, { bones }: Model): boolean {
  return kind === 'jelly' || kind === 'balloon' || (kind === 'cloth' && !(part && bones.length));
}

/** A level sheet has no top, and hangs by its far edge. */
function hanger(object: Object3D): Box3 {
  const box = new Box3().setFromObject(object, true);
  if (box.max.y - box.min.y > 2 * HANGER) box.min.y = box.max.y - HANGER;
  else box.max.z = box.min.z + HANGER;
  return box.expandByScalar(1e-4);
}

/** A model made soft, with its clip. */
export class Toy {
  readonly soft: SoftObject;
  /** Where the whole model heads for. Springs have no surface to pull, so the hand carries their model instead. */
  readonly goal = new Vector3();
  readonly velocity = new Vector3();
  readonly #mixer: AnimationMixer;
  readonly #gap = new Vector3();

  constructor(readonly model: Model, choices: Choices, tuning: Tuning) {
    const { root } = model, { kind, part, bone, clip, hung } = choices, loose = falls(choices, model);
    if (loose && !part) this.goal.y = hung ? Math.max(DROP_HEIGHT, 1.1 - model.height) : DROP_HEIGHT;
    root.position.copy(this.goal);
    root.updateMatrixWorld(true);
    const pins = loose && hung ? [hanger(part ?? root)] : undefined;
    this.soft = soften(root, { kind, parts: part && [part], bones: bone && [bone], pins, floor: loose ? 0 : false, ...tuning });
    if (loose) this.#fence();
    this.#mixer = new AnimationMixer(root);
    if (!clip || loose) return;
    this.#mixer.clipAction(clip).play();
    this.#mixer.update(0);
    this.soft.reset();
  }

  update(seconds: number): void {
    this.#carry(seconds);
    this.#mixer.update(seconds);
    this.soft.update(seconds);
  }

  dispose(): void {
    this.#mixer.stopAllAction();
    this.soft.dispose();
  }

  /** Unseen walls keep what is thrown on the floor. */
  #fence(): void {
    for (let wall = 0; wall < WALLS; wall++) {
      const normal = new Vector3().setFromCylindricalCoords(1, (2 * Math.PI * wall) / WALLS, 0);
      const position = normal.clone().multiplyScalar(-FLOOR_RADIUS * this.soft.scale);
      this.soft.world?.addCollider({ shape: 'plane', position, normal });
    }
  }

  /** A critically damped spring, solved exactly so that no frame is too long for it. */
  #carry(seconds: number): void {
    const { position } = this.model.root, { velocity } = this, decay = Math.exp(-CARRY_RATE * seconds);
    const gap = this.#gap.subVectors(position, this.goal);
    const drift = velocity.addScaledVector(gap, CARRY_RATE);
    gap.addScaledVector(drift, seconds).multiplyScalar(decay);
    drift.multiplyScalar(decay).addScaledVector(gap, -CARRY_RATE);
    position.addVectors(this.goal, gap);
  }
}
