import { checkLength, checkOptions, checkOutput, countOf, refuse, refuseUnknown } from './checks.js';
import type { Pointer } from './exports.js';
import { type Material, materialFields } from './material.js';
import { Member, type MemberKind } from './member.js';
import type { Owned } from './owned.js';
import { RestShape, type ShapeContents } from './rest-shape.js';
import {
  bytes, check, copyWords, core, failure, floats, lastErrorCode, layoutOf, putFloats, quat, stage, take, temporary, vec3,
  withTemporaries, wordAt,
} from './runtime.js';
import { measureStreams, placeStreams, readStreams } from './streams.js';
import { desc, fill, filterFields } from './structs.js';
import type { Filter, FloatArray, Quat, Vec3, Vertices } from './types.js';

export interface BodyOptions {
  /** These two place the shape in the world. */
  position?: Vec3;
  rotation?: Quat;
  velocity?: Vec3;
  angularVelocity?: Vec3;
  material?: Material;
  /** The material inside these boxes, in the shape's own space, is held still. An empty one is a warning. */
  pins?: readonly { min: Vec3; max: Vec3 }[];
  pinnedParticles?: ArrayLike<number>;
  filter?: Filter;
  selfCollision?: boolean;
}

/** A body taken as a whole, in the world. */
export interface Motion {
  mass: number;
  /** These two are of its mass. */
  center: [number, number, number];
  velocity: [number, number, number];
  /** A collider or another body bears it from below. */
  grounded: boolean;
}

function viewOf(world: Pointer, id: Pointer): Pointer {
  const view = take(layoutOf('lmb_body_view'));
  core.lmb_body_data(view, world, id);
  return view;
}

const KIND: MemberKind = {
  what: 'body',
  id: { struct: 'lmb_body_id', index: 'lmb_body_id.index', generation: 'lmb_body_id.generation' },
  exists: (world, id) => wordAt(viewOf(world, id), 'lmb_body_view.shape') !== 0,
  remove: (world, id) => core.lmb_world_remove_body(world, id),
};

function describe(shape: RestShape, options: BodyOptions): Pointer {
  const { position, rotation, velocity, angularVelocity, material, ...more } = checkOptions('a body', options);
  const { pins = [], pinnedParticles, filter, selfCollision, ...rest } = more;
  refuseUnknown('a body', rest);
  if (!Array.isArray(pins)) refuse('pins must be an array of boxes');
  const boxSize = layoutOf('lmb_bounds'), boxes = temporary(pins.length * boxSize);
  pins.forEach(({ min, max }, index) => {
    if (!min || !max) refuse(`pin ${index} needs a min and a max`);
    fill('lmb_bounds', boxes + index * boxSize, { min, max });
  });
  const body = desc('lmb_body_desc', {
    shape: shape.pointer,
    position,
    rotation,
    velocity,
    angular_velocity: angularVelocity,
    pin_boxes: boxes,
    pin_box_count: pins.length,
    pinned_particles: copyWords('pinnedParticles', pinnedParticles),
    pinned_particle_count: pinnedParticles?.length,
    self_collision: selfCollision,
    ...filterFields(filter),
  });
  fill('lmb_soft_material', body + layoutOf('lmb_body_desc.material'), materialFields(material));
  return body;
}

/** Fills `out` with three of each four floats. */
function getVectors(from: Pointer, out: FloatArray): void {
  const heap = floats();
  for (let i = 0, at = from >> 2; i < out.length; i += 3, at += 4) {
    out[i] = heap[at];
    out[i + 1] = heap[at + 1];
    out[i + 2] = heap[at + 2];
  }
}

/** The core keeps positions relative to an origin that follows the body. The sum is taken in doubles. */
function addOrigin(view: Pointer, positions: FloatArray): void {
  const heap = floats(), origin = (view + layoutOf('lmb_body_view.origin')) >> 2;
  const x = heap[origin], y = heap[origin + 1], z = heap[origin + 2];
  for (let i = 0; i < positions.length; i += 3) {
    positions[i] += x;
    positions[i + 1] += y;
    positions[i + 2] += z;
  }
}

/**
 * A soft body. `World.addBody` makes one.
 *
 * Points and positions are in the world. Far from its origin, read them into a `Float64Array` to keep their precision.
 * A rotation that is left out is none, and not the last that was given.
 * A touch is strongest at its point and fades to nothing at `radius`, which by default suits the body's size.
 */
export class Body extends Member {
  readonly vertexCount: number;
  readonly particleCount: number;
  readonly #contents: ShapeContents;

  private constructor(world: Owned, id: Pointer, shape: RestShape) {
    super(KIND, world, id);
    this.vertexCount = shape.vertexCount;
    this.particleCount = shape.particleCount;
    this.#contents = shape.contents;
  }

  /** @internal */
  static add(world: Owned, shape: RestShape, options: BodyOptions): Body {
    if (!(shape instanceof RestShape)) refuse('a body needs a RestShape');
    return withTemporaries(() => {
      const id = take(layoutOf(KIND.id.struct));
      check(core.lmb_world_add_body(world.pointer, describe(shape, options), id, failure));
      return new Body(world, id, shape);
    });
  }

  /** It is at rest, and left alone until something disturbs it. */
  get asleep(): boolean {
    return bytes()[viewOf(this.enter(), this.id()) + layoutOf('lmb_body_view.asleep')] !== 0;
  }

  /** How many the last step took. */
  get substeps(): number {
    return wordAt(viewOf(this.enter(), this.id()), 'lmb_body_view.substeps');
  }

  /** Returns a new object. */
  motion(): Motion {
    const world = this.enter(), motion = take(layoutOf('lmb_bulk_motion'));
    core.lmb_body_motion(motion, world, this.id());
    const float = (field: string, index = 0) => floats()[(motion + layoutOf(`lmb_bulk_motion.${field}`)) / 4 + index];
    return {
      mass: float('mass'),
      center: [float('center'), float('center', 1), float('center', 2)],
      velocity: [float('velocity'), float('velocity', 1), float('velocity', 2)],
      grounded: bytes()[motion + layoutOf('lmb_bulk_motion.grounded')] !== 0,
    };
  }

  /** Writes the vertices, in the surface's own order. `fraction` runs from 0, before the last step, to 1, after it. Asking
   *  for normals or tangents that the surface lacked is an error. */
  readVertices(out: Vertices, fraction = 1): void {
    const world = this.enter(), streams = take(layoutOf('lmb_vertex_streams'));
    if (!out?.positions && !out?.normals && !out?.tangents) refuse('readVertices takes { positions, normals, tangents }');
    if (out.normals && !this.#contents.normals) refuse("the body's shape was made without normals");
    if (out.tangents && !this.#contents.tangents) refuse("the body's shape was made without tangents");
    placeStreams(streams, stage(measureStreams(out, this.vertexCount)), out, false);
    check(core.lmb_body_vertices(world, this.id(), fraction, streams, this.vertexCount, failure));
    readStreams(streams, out);
    if (out.positions) addOrigin(viewOf(world, this.id()), out.positions);
  }

  /** Writes three numbers a particle to each array that is given. */
  readParticles(positions?: FloatArray, velocities?: FloatArray): void {
    const view = viewOf(this.enter(), this.id());
    if (positions) checkOutput('positions', positions, 3 * this.particleCount);
    if (velocities) checkOutput('velocities', velocities, 3 * this.particleCount);
    if (velocities) getVectors(wordAt(view, 'lmb_body_view.velocities'), velocities);
    if (!positions) return;
    getVectors(wordAt(view, 'lmb_body_view.positions'), positions);
    addOrigin(view, positions);
  }

  /** Overwrites every particle's position, or velocity, or both. */
  setParticles(positions?: ArrayLike<number>, velocities?: ArrayLike<number>): void {
    const world = this.enter(), length = 3 * this.particleCount;
    if (positions) checkLength('positions', positions, length);
    if (velocities) checkLength('velocities', velocities, length);
    const data = stage(8 * length), origin = (viewOf(world, this.id()) + layoutOf('lmb_body_view.origin')) >> 2;
    const heap = floats();
    for (let i = 0; positions && i < length; i++) heap[(data >> 2) + i] = positions[i] - heap[origin + (i % 3)];
    const speeds = velocities ? putFloats(data + 4 * length, velocities) : 0;
    check(core.lmb_body_set_particles(world, this.id(), positions ? data : 0, speeds, failure));
  }

  /** Replaces the whole material: what is left out returns to its default. */
  setMaterial(material: Material): void {
    const world = this.enter();
    check(core.lmb_body_set_material(world, this.id(), desc('lmb_soft_material', materialFields(material)), failure));
  }

  /** Over the next step, carries the pins to where this position and rotation place the rest shape. For flesh and worn
   *  cloth, it places the body's own space. */
  movePins(position: Vec3, rotation?: Quat): void {
    const world = this.enter();
    check(core.lmb_body_move_pins(world, this.id(), vec3('position', position), quat('rotation', rotation), failure));
  }

  /** Jumps to that place from the last that it was given, keeping its pose and velocity relative to the place. */
  teleport(position: Vec3, rotation?: Quat): void {
    this.#jump(position, rotation, 0);
  }

  /** Lets go, and starts again in that place, at rest. */
  reset(position: Vec3, rotation?: Quat): void {
    this.#jump(position, rotation, 1);
  }

  /** Adds that velocity to the material round the point. */
  poke(point: Vec3, velocity: Vec3, radius = 0): void {
    const world = this.enter();
    check(core.lmb_body_poke(world, this.id(), vec3('point', point), radius, vec3('velocity', velocity), failure));
  }

  /** Adds that momentum, in N·s, evenly through the body. At a `point` it spins the body as it would a rigid one. */
  addImpulse(impulse: Vec3, point?: Vec3): void {
    const world = this.enter();
    check(core.lmb_body_add_impulse(world, this.id(), vec3('impulse', impulse), point ? vec3('point', point) : 0, failure));
  }

  /** Takes hold of the material round the point, in place of any earlier hold. Returns false, and changes nothing, if
   *  none of that is free to move. */
  grab(point: Vec3, radius = 0): boolean {
    const held = core.lmb_body_grab(this.enter(), this.id(), vec3('point', point), radius, failure);
    if (!held && lastErrorCode() === 'not-found') return false;
    check(held);
    return true;
  }

  /** Pulls what is held towards the point, with up to about four times the body's weight. */
  drag(point: Vec3): void {
    check(core.lmb_body_drag(this.enter(), this.id(), vec3('point', point), failure));
  }

  letGo(): void {
    core.lmb_body_let_go(this.enter(), this.id());
  }

  /** For flesh and worn cloth: the pose in which the next step ends, in the form of `restJoints`. The first pose, and
   *  the first after a reset, is taken up at once. */
  setJoints(joints: ArrayLike<number>): void {
    const world = this.enter(), count = countOf('joints', joints, 16);
    if (!this.#contents.partVertexCounts) refuse('setJoints is for a body whose shape was made from skin');
    check(core.lmb_body_set_joints(world, this.id(), putFloats(stage(4 * joints.length), joints), count, failure));
  }

  /** For flesh and worn cloth: adds the simulation to vertices that you have skinned into the body's own space. There
   *  is an item for each of the shape's parts, and `{}` skips one. `fraction` is as in `readVertices`. */
  addOffsets(parts: readonly Vertices[], fraction = 1): void {
    const world = this.enter(), counts = this.#contents.partVertexCounts, each = layoutOf('lmb_vertex_streams');
    if (!counts) refuse('addOffsets is for a body whose shape was made from skin; use readVertices');
    if (!Array.isArray(parts)) refuse('addOffsets takes an array, with an item for each part');
    if (parts.length !== counts.length) refuse(`addOffsets was given ${parts.length} parts; expected ${counts.length}`);
    const listSize = parts.length * each;
    let size = listSize;
    for (let p = 0; p < parts.length; p++) size += measureStreams(parts[p], counts[p]);
    const list = stage(size);
    bytes().fill(0, list, list + listSize);
    for (let p = 0, data = list + listSize; p < parts.length; p++) data = placeStreams(list + p * each, data, parts[p], true);
    check(core.lmb_body_add_offsets(world, this.id(), fraction, list, parts.length, failure));
    for (let p = 0; p < parts.length; p++) readStreams(list + p * each, parts[p]);
  }

  /** @internal Its id may now be that of a body of another shape, which would overrun arrays of this one's size. */
  protected override fits(): boolean {
    const shape = core.lmb_rest_shape_data(wordAt(viewOf(this.enter(), this.id()), 'lmb_body_view.shape'));
    const particles = wordAt(shape, 'lmb_rest_shape_view.particles.particle_count');
    return particles === this.particleCount && wordAt(shape, 'lmb_rest_shape_view.vertex_count') === this.vertexCount;
  }

  #jump(position: Vec3, rotation: Quat | undefined, reset: number): void {
    const world = this.enter();
    check(core.lmb_body_teleport(world, this.id(), vec3('position', position), quat('rotation', rotation), reset, failure));
  }
}
