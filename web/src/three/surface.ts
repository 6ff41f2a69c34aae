import { Box3, Matrix4, Quaternion, Vector3 } from 'three';
import type { Body } from '../body.js';
import { RestShape, type SurfaceOptions } from '../rest-shape.js';
import type { World } from '../world.js';
import { Display } from './display.js';
import type { Driver, Subject } from './driver.js';
import type { Tuning } from './options.js';
import { Palette } from './palette.js';
import type { Part } from './part.js';
import { Poser } from './poser.js';
import { longestSide, Place, POKE_RADIUS, Simulation } from './simulation.js';
import type { VertexArrays } from './vertices.js';

/** m/s for a body 1 m across. They grow with the root of its size, which keeps the look the same. */
const POKE_SPEED = 10, FASTEST_SHOVE = 0.25;

const matrix = new Matrix4(), toWorld = new Matrix4(), unused = new Vector3(), shown = new Place();

/** The parts in their present pose, end to end. */
function gather(parts: readonly Part[], scale: number, origin: Vector3) {
  const count = parts.reduce((sum, part) => sum + part.vertexCount, 0);
  const all: VertexArrays = {
    positions: new Float64Array(3 * count),
    normals: parts.some((part) => part.rest.normals) ? new Float32Array(3 * count) : undefined,
    tangents: parts.some((part) => part.rest.tangents) ? new Float32Array(4 * count) : undefined,
  };
  const palette = new Palette(parts, scale), triangles: number[] = [];
  palette.read(origin);
  let first = 0;
  const slices = parts.map((part): VertexArrays => {
    const poser = new Poser(part), end = first + part.vertexCount;
    try {
      const { positions, normals, tangents } = poser.pose(palette.viewOf(part));
      all.positions.set(positions, 3 * first);
      if (normals) all.normals?.set(normals, 3 * first);
      if (tangents) all.tangents?.set(tangents, 4 * first);
    } finally {
      poser.dispose();
    }
    // A mirrored part is rewound, so that the whole surface faces outwards.
    const order = part.mirrored() ? [0, 2, 1] : [0, 1, 2];
    for (let t = 0; t < part.triangles.length; t += 3)
      for (const corner of order) triangles.push(first + part.triangles[t + corner]);
    const start = first;
    first = end;
    return {
      positions: all.positions.subarray(3 * start, 3 * end),
      normals: all.normals?.subarray(3 * start, 3 * end),
      tangents: all.tangents?.subarray(4 * start, 4 * end),
    };
  });
  return { all, slices, triangles };
}

/** Jelly, balloons and loose cloth: a body that carries the meshes' own vertices, with pins that follow the object. */
export class Surface implements Driver {
  readonly world: World;
  readonly body: Body;
  readonly #subject: Subject;
  readonly #simulation: Simulation;
  readonly #vertices: VertexArrays;
  readonly #slices: VertexArrays[];
  readonly #displays: Display[];
  readonly #size: number;
  readonly #pinned: boolean;
  readonly #unturn = new Quaternion();
  /** At this frame and the last, and after and before the last step. */
  readonly #now = new Place();
  readonly #lastFrame = new Place();
  readonly #afterStep = new Place();
  readonly #beforeStep = new Place();
  /** The world's hash while the body sleeps. A snapshot can move it without waking it. */
  #sleepHash?: bigint;

  constructor(subject: Subject, kind: SurfaceOptions['kind'], parts: readonly Part[]) {
    this.#subject = subject;
    this.#pinned = Boolean(subject.pins?.length);
    this.#locate();
    this.#unturn.copy(this.#now.rotation).invert();
    this.#settle();
    const origin = this.#now.position, { all, slices, triangles } = gather(parts, subject.scale, origin);
    const bounds = new Box3().setFromArray(all.positions);
    const floor = subject.floor ?? (!this.#pinned && (bounds.min.y + origin.y) / subject.scale);
    this.#simulation = new Simulation(RestShape.fromSurface({ kind, ...all, triangles }), origin, { ...subject, floor });
    ({ world: this.world, body: this.body } = this.#simulation);
    this.#size = longestSide(bounds);
    this.#vertices = all;
    this.#slices = slices;
    this.#displays = parts.map((part) => new Display(part, kind));
  }

  update(seconds: number): void {
    this.#lastFrame.copy(this.#now);
    this.#locate();
    this.#simulation.advance(seconds, this);
    const { fraction } = this.#simulation, hash = this.body.asleep ? this.world.hash() : undefined;
    const unchanged = hash !== undefined && hash === this.#sleepHash;
    this.#sleepHash = hash;
    if (!unchanged) this.body.readVertices(this.#vertices, fraction);
    const units = 1 / this.#subject.scale;
    toWorld.makeScale(units, units, units);
    // The stepped pins trail the object. Moving what is drawn by that gap keeps them on it.
    if (this.#pinned) {
      toWorld.multiply(this.#now.toMatrix(matrix));
      toWorld.multiply(shown.between(this.#beforeStep, this.#afterStep, fraction).toMatrix(matrix).invert());
    }
    for (let p = 0; p < this.#displays.length; p++) this.#displays[p].show(this.#slices[p], toWorld, unchanged);
  }

  beforeStep(share: number): void {
    if (!this.#pinned) return;
    this.#beforeStep.copy(this.#afterStep);
    const { position, rotation } = this.#afterStep.between(this.#lastFrame, this.#now, share);
    this.body.movePins(position, rotation);
  }

  tune(tuning: Tuning): void {
    this.#simulation.tune(tuning);
  }

  reset(): void {
    this.#settle();
    this.body.reset(this.#now.position, this.#now.rotation);
  }

  /** A poke that sets a firm body wobbling would also knock it over, so most of the shove is taken back. */
  poke(point: Vector3, direction: Vector3, strength: number): void {
    const { body } = this, root = Math.sqrt(this.#size), before = body.motion();
    body.poke(point, direction.multiplyScalar(POKE_SPEED * root * strength), POKE_RADIUS * this.#size);
    const shove = new Vector3(...body.motion().velocity).sub(new Vector3(...before.velocity));
    const excess = shove.length() - FASTEST_SHOVE * root * Math.abs(strength);
    if (excess > 0 && !this.#pinned) body.addImpulse(shove.setLength(excess * before.mass).negate());
  }

  dispose(): void {
    for (const display of this.#displays) display.dispose();
    this.world.dispose();
  }

  #locate(): void {
    const { position, rotation } = this.#now;
    this.#subject.object.matrixWorld.decompose(position, rotation, unused);
    position.multiplyScalar(this.#subject.scale);
    // An object that is scaled to nothing has no rotation.
    if (Number.isNaN(rotation.length())) rotation.copy(this.#lastFrame.rotation);
    else rotation.normalize().multiply(this.#unturn);
  }

  #settle(): void {
    this.#locate();
    this.#afterStep.copy(this.#beforeStep.copy(this.#now));
    this.#sleepHash = undefined;
  }
}
