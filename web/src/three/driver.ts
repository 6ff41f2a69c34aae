import type { Object3D, Vector3 } from 'three';
import type { Body } from '../body.js';
import type { World } from '../world.js';
import type { SoftenOptions, Tuning } from './options.js';

/** The simulation's space is three.js's world times `scale`. */
export interface Subject extends Omit<SoftenOptions, keyof Tuning> {
  object: Object3D;
  scale: number;
}

/** One kind of softness. World matrices are fresh whenever it is called, and points are in the simulation's space. */
export interface Driver {
  readonly world?: World;
  readonly body?: Body;
  update(seconds: number): void;
  tune(tuning: Tuning): void;
  reset(): void;
  poke?(point: Vector3, direction: Vector3, strength: number): void;
  dispose(): void;
}
