import { Box3, Matrix4, Quaternion, Vector3 } from 'three';
import type { Body } from '../body.js';
import type { RestShape } from '../rest-shape.js';
import { World } from '../world.js';
import type { Subject } from './driver.js';
import type { Tuning } from './options.js';

/** Of the body's size. */
export const POKE_RADIUS = 0.35;

const STEP = 1 / 60;
/** In a longer frame, the simulation skips the rest. */
const MOST_STEPS = 8;
/** Of a step: frames that add up to one but for rounding still take it. */
const SLACK = 1e-4;

/** Where the object is in the simulation, and how it has turned since it was made soft. */
export class Place {
  readonly position = new Vector3();
  readonly rotation = new Quaternion();

  copy(other: Place): this {
    this.position.copy(other.position);
    this.rotation.copy(other.rotation);
    return this;
  }

  between(from: Place, to: Place, share: number): this {
    this.position.lerpVectors(from.position, to.position, share);
    this.rotation.slerpQuaternions(from.rotation, to.rotation, share);
    return this;
  }

  toMatrix(out: Matrix4): Matrix4 {
    return out.makeRotationFromQuaternion(this.rotation).setPosition(this.position);
  }
}

/** A box of three.js's world, in metres from the origin. */
export function inBodySpace(box: Box3, scale: number, origin: Vector3): Box3 {
  return new Box3(box.min.clone().multiplyScalar(scale).sub(origin), box.max.clone().multiplyScalar(scale).sub(origin));
}

export function longestSide(box: Box3): number {
  return Math.max(...box.getSize(new Vector3()).toArray());
}

/** A world with one body, which takes fixed steps behind the frames. */
export class Simulation {
  readonly world = new World();
  readonly body: Body;
  /** Time that no step has covered yet, in steps. */
  #owed = 0;

  /** Takes the shape over. */
  constructor(shape: RestShape, origin: Vector3, { pins = [], floor, scale, selfCollision }: Subject) {
    try {
      const boxes = pins.map((box) => inBodySpace(box, scale, origin));
      this.body = this.world.addBody(shape, { position: origin, pins: boxes, selfCollision });
      if (typeof floor === 'number') this.world.addCollider({ shape: 'plane', position: [origin.x, floor * scale, origin.z] });
    } catch (error) {
      this.world.dispose();
      throw error;
    } finally {
      shape.dispose();
    }
  }

  /** How far through the last step to show the body. */
  get fraction(): number {
    return this.body.asleep ? 1 : Math.max(this.#owed, 0);
  }

  /** Before each step, the driver is told the share of the frame at which that step ends. */
  advance(seconds: number, driver: { beforeStep(share: number): void }): void {
    const frame = Math.min(seconds / STEP, MOST_STEPS);
    this.#owed += frame;
    while (this.#owed >= 1 - SLACK) {
      this.#owed--;
      driver.beforeStep(this.#owed > SLACK ? 1 - this.#owed / frame : 1);
      this.world.step(STEP);
    }
  }

  tune({ softness, dampingRatio, material, gravity, wind }: Tuning): void {
    this.body.setMaterial({ ...material, softness, dampingRatio });
    this.world.setSettings({ gravity, wind });
  }
}
