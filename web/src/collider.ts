import { checkChoice, checkNumber, checkOptions, countOf, refuseUnknown } from './checks.js';
import type { Pointer } from './exports.js';
import { Member, type MemberKind } from './member.js';
import type { Owned } from './owned.js';
import { check, copyFloats, copyWords, core, enumerator, failure, layoutOf, quat, take, vec3, withTemporaries } from './runtime.js';
import { desc, type Fields, filterFields, trueZero } from './structs.js';
import type { Filter, Quat, Vec3 } from './types.js';

export type ColliderShape =
  /** The normal points out of the solid, and is up by default. */
  | { shape: 'plane'; normal?: Vec3 }
  | { shape: 'sphere'; radius: number }
  /** `halfHeight` runs from its centre to either cap's, along its own y. */
  | { shape: 'capsule'; radius: number; halfHeight: number }
  /** A `radius` rounds it, and it grows by as much. */
  | { shape: 'box'; halfExtents: Vec3; radius?: number }
  /** Triangles that block from both sides. They are copied. */
  | { shape: 'mesh'; positions: ArrayLike<number>; triangles: ArrayLike<number> };

export type ColliderOptions = ColliderShape & {
  /** Its centre, or a point on the plane. */
  position?: Vec3;
  rotation?: Quat;
  /** Default 0.6. */
  friction?: number;
  filter?: Filter;
};

interface ShapeFields {
  normal?: Vec3;
  radius?: number;
  halfHeight?: number;
  halfExtents?: Vec3;
  positions?: ArrayLike<number>;
  triangles?: ArrayLike<number>;
}

const KIND: MemberKind = {
  what: 'collider',
  id: { struct: 'lmb_collider_id', index: 'lmb_collider_id.index', generation: 'lmb_collider_id.generation' },
  exists: (world, id) => core.lmb_collider_data(world, id) !== 0,
  remove: (world, id) => core.lmb_world_remove_collider(world, id),
};

function meshFields(positions: ArrayLike<number> = [], triangles: ArrayLike<number> = []): Fields {
  return {
    vertex_count: countOf('positions', positions, 3),
    vertices: copyFloats('positions', positions, positions.length),
    triangle_count: countOf('triangles', triangles, 3),
    triangles: copyWords('triangles', triangles),
  };
}

function describe(options: ColliderOptions & ShapeFields): Pointer {
  const { shape, position, rotation, friction, filter, ...own } = checkOptions('a collider', options);
  const { normal, radius, halfHeight, halfExtents, positions, triangles, ...rest } = own;
  refuseUnknown('a collider', rest);
  return desc('lmb_collider_desc', {
    shape: enumerator('LMB_COLLIDER', checkChoice('shape', shape, ['plane', 'sphere', 'capsule', 'box', 'mesh'])),
    position,
    rotation,
    normal,
    radius,
    half_height: halfHeight,
    half_extents: halfExtents,
    friction: trueZero(friction),
    ...filterFields(filter),
    ...(shape === 'mesh' && meshFields(positions, triangles)),
  });
}

/** A solid that bodies meet and cannot move. `World.addCollider` makes one. */
export class Collider extends Member {
  private constructor(world: Owned, id: Pointer) {
    super(KIND, world, id);
  }

  /** @internal */
  static add(world: Owned, options: ColliderOptions): Collider {
    return withTemporaries(() => {
      const id = take(layoutOf(KIND.id.struct));
      check(core.lmb_world_add_collider(world.pointer, describe(options), id, failure));
      return new Collider(world, id);
    });
  }

  /** Carries it there over the next `seconds` of steps, sweeping bodies aside. 0 seconds is a jump. A rotation that is
   *  left out is none, and not the one that it has. */
  move(position: Vec3, rotation?: Quat, seconds = 1 / 60): void {
    const world = this.enter(), to = vec3('position', position), turn = quat('rotation', rotation);
    check(core.lmb_collider_move(world, this.id(), to, turn, checkNumber('seconds', seconds), failure));
  }
}
