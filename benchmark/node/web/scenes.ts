// cloth-64 and jelly-100 with their measures of quality, as docs/benchmarks.md defines them.

export const STEPS = 300;
export const STEP_SECONDS = 1 / 60;

/** A world under gravity, with nothing asleep. */
export interface Simulation {
  step(): void;
  /** A body's particles in the scene's order, up to a translation. */
  read(body: number): ArrayLike<number>;
}

/** Watches one simulation from outside the timed steps. */
export interface Measure {
  observe(step: number): void;
  error(): number;
  /** The most that a cube was squashed, as a share of its height. */
  squash?(): number;
}

export type Vector = [number, number, number];

function span(points: ArrayLike<number>, from: number, to: number): Vector {
  const [a, b] = [3 * from, 3 * to];
  return [points[b] - points[a], points[b + 1] - points[a + 1], points[b + 2] - points[a + 2]];
}

function weave(side: number, width: number) {
  const positions: number[] = [];
  const edges: number[] = [];
  for (let z = 0; z < side; z++) {
    for (let x = 0; x < side; x++) {
      const i = z * side + x;
      positions.push((x * width) / (side - 1), 0, (z * width) / (side - 1));
      if (x + 1 < side) edges.push(i, i + 1);
      if (z + 1 < side) edges.push(i, i + side);
      if (x + 1 < side && z + 1 < side) edges.push(i, i + side + 1, i + 1, i + side);
    }
  }
  return { positions: Float32Array.from(positions), edges: Uint32Array.from(edges), pins: [0, side - 1] };
}

/** Particles of 1 kg. */
export const cloth = { ...weave(64, 2), compliance: 1e-6, drag: 0.1 };

/** The mean strain of the edges over the last second. */
export function measureCloth(simulation: Simulation): Measure {
  const { positions, edges } = cloth;
  const strains = { sum: 0, count: 0 };
  return {
    observe(step) {
      if (step < STEPS - 60) return;
      const now = simulation.read(0);
      for (let e = 0; e < edges.length; e += 2, strains.count++) {
        const [length, rest] = [now, positions].map((points) => Math.hypot(...span(points, edges[e], edges[e + 1])));
        strains.sum += Math.abs(length / rest - 1);
      }
    },
    error: () => strains.sum / strains.count,
  };
}

const SIDE = 6;
const SPACING = 0.1;
const WIDTH = SPACING * (SIDE - 1);

/** Edges along the axes, and six tetrahedra a cell: one for each way from its first corner to its last. */
function lattice() {
  const strides = [1, SIDE, SIDE * SIDE];
  const [positions, edges, tetrahedra]: number[][] = [[], [], []];
  for (let i = 0; i < SIDE ** 3; i++) {
    const at = strides.map((stride) => Math.floor(i / stride) % SIDE);
    positions.push(...at.map((index) => index * SPACING - WIDTH / 2));
    const onward = strides.filter((_, axis) => at[axis] < SIDE - 1);
    for (const stride of onward) edges.push(i, i + stride);
    if (onward.length < 3) continue;
    const last = i + 1 + SIDE + SIDE * SIDE;
    strides.forEach((stride, axis) => {
      const second = i + stride;
      tetrahedra.push(i, second, second + strides[(axis + 1) % 3], last);
      tetrahedra.push(i, second + strides[(axis + 2) % 3], second, last);
    });
  }
  return { positions, edges, tetrahedra };
}

/** Particles of 1 kg on average, numbered with x fastest and z slowest. They fall 1 m on to y = 0. */
export const cubes = {
  ...lattice(),
  spacing: SPACING,
  width: WIDTH,
  mass: SIDE ** 3,
  centres: Array.from({ length: 100 }, (_, i): Vector => [3 * (i % 10), 1 + WIDTH / 2, 3 * Math.floor(i / 10)]),
};

/** The scene's number for the particle that rests there, relative to the cube's centre. */
export function latticeIndex(point: ArrayLike<number>): number {
  const [x, y, z] = [0, 1, 2].map((axis) => Math.round((point[axis] + WIDTH / 2) / SPACING));
  return x + SIDE * (y + SIDE * z);
}

function volume(points: ArrayLike<number>): number {
  const corners = cubes.tetrahedra;
  let sum = 0;
  for (let t = 0; t < corners.length; t += 4) {
    const [a, b, c] = [1, 2, 3].map((corner) => span(points, corners[t], corners[t + corner]));
    sum += c[0] * (a[1] * b[2] - a[2] * b[1]) + c[1] * (a[2] * b[0] - a[0] * b[2]) + c[2] * (a[0] * b[1] - a[1] * b[0]);
  }
  return sum / 6;
}

/** From the middle of the bottom layer to that of the top one. */
function height(points: ArrayLike<number>): number {
  const sum: Vector = [0, 0, 0];
  for (let z = 0; z < SIDE; z++) {
    for (let bottom = z * SIDE * SIDE; bottom < z * SIDE * SIDE + SIDE; bottom++) {
      span(points, bottom, bottom + SIDE * (SIDE - 1)).forEach((part, axis) => (sum[axis] += part));
    }
  }
  return Math.hypot(...sum) / (SIDE * SIDE);
}

/** The volume lost at the end, counted as 0.5% if less. */
export function measureCubes(simulation: Simulation): Measure {
  let squash = 0;
  return {
    observe() {
      squash = Math.max(squash, 1 - height(simulation.read(0)) / WIDTH);
    },
    error() {
      const kept = cubes.centres.reduce((sum, _, body) => sum + volume(simulation.read(body)), 0);
      return Math.max(0.005, 1 - kept / (cubes.centres.length * WIDTH ** 3));
    },
    squash: () => squash,
  };
}
