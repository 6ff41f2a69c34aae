import { Body, type BodyOptions } from './body.js';
import { checkOptions, refuseUnknown } from './checks.js';
import { Collider, type ColliderOptions } from './collider.js';
import type { Pointer } from './exports.js';
import type { Member } from './member.js';
import { Owned } from './owned.js';
import type { RestShape } from './rest-shape.js';
import { begin, check, context, core, failure } from './runtime.js';
import { restoreSnapshot, saveSnapshot } from './snapshot.js';
import { desc, isZero } from './structs.js';
import type { Vec3 } from './types.js';

export interface WorldSettings {
  /** m/s². Default 9.81 downwards, along -y. */
  gravity?: Vec3;
  /** The air's velocity, in m/s. */
  wind?: Vec3;
  /** In each step. By default each body takes as many as its material needs, up to `substepBudget`. One that gets too
   *  few stays stable but is softer than asked, with a warning. */
  substeps?: number;
  /** Default 200. */
  substepBudget?: number;
  /** Whether bodies at rest are left alone until something disturbs them. Default true. */
  sleep?: boolean;
}

function describe(settings: WorldSettings): Pointer {
  const { gravity, wind, substeps, substepBudget, sleep = true, ...rest } = checkOptions('a world', settings);
  refuseUnknown('a world', rest);
  return desc('lmb_world_desc', {
    context,
    gravity,
    disable_gravity: isZero(gravity),
    wind,
    substeps,
    substep_budget: substepBudget,
    disable_sleep: !sleep,
  });
}

/** Owns bodies and colliders, and steps them. Units are metres, kilograms and seconds, and y is up. The same calls give
 *  the same bits in any engine, and in the C library. */
export class World extends Owned {
  /** Those that were disposed stay while anyone holds them, since a snapshot may bring them back. */
  readonly #members = new Map<string, WeakRef<Member>>();
  readonly #collected = new FinalizationRegistry((key: string) => {
    if (!this.#members.get(key)?.deref()) this.#members.delete(key);
  });

  constructor(settings: WorldSettings = {}) {
    begin();
    super('world', check(core.lmb_world_create(describe(settings), failure)), core.lmb_world_destroy);
  }

  /** Replaces all the settings: what is left out returns to its default. */
  setSettings(settings: WorldSettings): void {
    check(core.lmb_world_set_settings(this.enter(), describe(settings), failure));
  }

  addBody(shape: RestShape, options: BodyOptions = {}): Body {
    return this.#enrol(Body.add(this, shape, options));
  }

  /** `{ shape: 'plane' }` is a floor at y = 0. */
  addCollider(options: ColliderOptions): Collider {
    return this.#enrol(Collider.add(this, options));
  }

  /** Advances by 0 to 0.1 seconds. Keep the step constant: the defaults are made for 1/60. */
  step(seconds = 1 / 60): void {
    check(core.lmb_world_step(this.enter(), seconds, failure));
  }

  /** 64 bits from every body's positions and velocities, for checking that two runs agree. */
  hash(): bigint {
    return BigInt.asUintN(64, core.lmb_world_hash(this.enter()));
  }

  /** All that changes as the world runs, as bytes. They go into `reuse` if that has the right length. */
  save(reuse?: Uint8Array): Uint8Array {
    const world = this.enter();
    return saveSnapshot(core.lmb_world_save, world, reuse);
  }

  /** Puts back this world, or one that was built the same way. Bodies and colliders from after the save are disposed,
   *  and those from before it are good again; but a body or mesh collider that was disposed must first be added anew.
   *  What was added before the first step is part of how it was built, and a snapshot that lacks it is refused. */
  restore(snapshot: Uint8Array): void {
    const world = this.enter();
    restoreSnapshot(core.lmb_world_restore, world, snapshot);
    for (const member of this.#members.values()) member.deref()?.noteRestore();
  }

  /** After a restore, ids are given out again. Whatever had this one before is then gone for good. */
  #enrol<Added extends Member>(member: Added): Added {
    this.#members.set(member.key, new WeakRef(member));
    this.#collected.register(member, member.key);
    return member;
  }
}
