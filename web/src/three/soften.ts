import { type Object3D, Vector3, type Vector3Like } from 'three';
import type { Body } from '../body.js';
import { refuse } from '../checks.js';
import { LimberError } from '../error.js';
import type { World } from '../world.js';
import { chooseDriver, sizeOf } from './choose.js';
import type { Driver } from './driver.js';
import { rootsOf } from './find.js';
import type { Kind, SoftenOptions, Tuning } from './options.js';
import { changeTuning, checkSoftenOptions, checkVector } from './validate.js';

/** An object that has been made soft. Points and directions are in three.js's world, as a ray cast gives them. */
export interface SoftObject {
  readonly kind: Kind;
  /** Metres of the simulation to a unit of three.js's world. They share their origin and axes. */
  readonly scale: number;
  /** Its own world and body, for adding colliders or impulses, in metres. Springs have neither. `tune` replaces
   *  all of the world's settings and the body's material. */
  readonly world?: World;
  readonly body?: Body;
  /** Advances by a frame of any length. Call it after animating and moving the object, and before drawing. */
  update(seconds: number): void;
  /** Dents it at a point on its surface, such as a hit's. Springs ignore it. */
  poke(point: Vector3Like, direction: Vector3Like, strength?: number): void;
  /** Takes hold of it there. Returns false if nothing there can be held: it is pinned or too far, or it is springs. */
  grab(point: Vector3Like): boolean;
  /** Pulls what is held towards the point. Without a hold it does nothing. */
  drag(point: Vector3Like): void;
  letGo(): void;
  /** Changes the fields that are given, and keeps the others, in `material` and `springs` too. `undefined` brings back
   *  a default. */
  tune(tuning: Tuning): void;
  /** Starts again at rest, where the object is now. Call it after the object jumps to another place. */
  reset(): void;
  /** Frees it, and puts the object back as it was. */
  dispose(): void;
}

function refresh(roots: readonly Object3D[]): void {
  for (let r = 0; r < roots.length; r++) {
    roots[r].updateWorldMatrix(true, false);
    roots[r].updateMatrixWorld(true);
  }
}

class Softened implements SoftObject {
  #driver?: Driver;
  #tuning: Tuning = {};
  #held = false;
  readonly #roots: readonly Object3D[];
  readonly #point = new Vector3();

  constructor(readonly kind: Kind, readonly scale: number, driver: Driver, roots: readonly Object3D[]) {
    this.#driver = driver;
    this.#roots = roots;
  }

  get world(): World | undefined {
    return this.#live().world;
  }

  get body(): Body | undefined {
    return this.#live().body;
  }

  update(seconds: number): void {
    const driver = this.#live();
    if (!Number.isFinite(seconds) || seconds < 0) refuse(`seconds is ${seconds}; expected a finite number from 0 up`);
    refresh(this.#roots);
    driver.update(seconds);
  }

  poke(point: Vector3Like, direction: Vector3Like, strength = 1): void {
    const driver = this.#live(), at = this.#inMetres(point), along = new Vector3().copy(checkVector('direction', direction));
    if (!Number.isFinite(strength)) refuse(`strength is ${strength}; expected a finite number`);
    driver.poke?.(at, along.normalize(), strength);
  }

  grab(point: Vector3Like): boolean {
    const at = this.#inMetres(point);
    this.letGo();
    return (this.#held = this.body?.grab(at) ?? false);
  }

  drag(point: Vector3Like): void {
    const { body } = this;
    if (this.#held) body?.drag(this.#inMetres(point));
  }

  letGo(): void {
    this.body?.letGo();
    this.#held = false;
  }

  tune(changes: Tuning): void {
    const driver = this.#live(), tuning = changeTuning(this.kind, this.#tuning, changes);
    try {
      driver.tune(tuning);
    } catch (error) {
      driver.tune(this.#tuning);
      throw error;
    }
    this.#tuning = tuning;
  }

  reset(): void {
    this.letGo();
    refresh(this.#roots);
    this.#live().reset();
    this.update(0);
  }

  dispose(): void {
    this.#driver?.dispose();
    this.#driver = undefined;
  }

  #live(): Driver {
    if (!this.#driver) throw new LimberError('state', 'this soft object was disposed');
    return this.#driver;
  }

  #inMetres(point: Vector3Like): Vector3 {
    return this.#point.copy(checkVector('point', point)).multiplyScalar(this.scale);
  }
}

/**
 * Makes a `Mesh`, a `SkinnedMesh`, or an object that holds some, soft. Put it in its place first. Until `dispose`, each
 * soft mesh has a geometry of its own with the simulated vertices, so ray casts and culling see what is drawn.
 */
export function soften(object: Object3D, options: SoftenOptions): SoftObject {
  if (!object?.isObject3D) refuse('soften takes an Object3D, such as a Mesh or a loaded glTF\'s scene');
  checkSoftenOptions(options);
  const { kind, parts, bones, pins, floor, scale: givenScale, selfCollision, ...tuning } = options;
  const roots = rootsOf(object);
  refresh(roots);
  const scale = givenScale ?? 1 / sizeOf(object);
  if (!Number.isFinite(scale) || scale <= 0) refuse(`scale is ${scale}; expected a number above 0`);
  const driver = chooseDriver({ object, kind, parts, bones, pins, floor, scale, selfCollision });
  const soft = new Softened(kind, scale, driver, roots);
  try {
    soft.tune(tuning);
    soft.update(0);
  } catch (error) {
    soft.dispose();
    throw error;
  }
  return soft;
}
