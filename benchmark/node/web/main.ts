// Usage: scripts/bench-web.sh [SCENE...]
// limber's wasm against Jolt's and Rapier's, in turns within one process. It fails if their quality does not compare.
import { joltCloth, joltCubes } from './jolt.js';
import { limberCloth, limberCubes } from './limber.js';
import { rapierCloth, rapierCubes } from './rapier.js';
import { type Measure, measureCloth, measureCubes, type Simulation, STEPS } from './scenes.js';

const STEPS_IN_A_TURN = 10;
const MOST_ERROR_RATIO = 1.1;
const SQUASH_TOLERANCE = 0.25;

interface Entry {
  engine: string;
  substeps: number;
  create(substeps: number): Simulation;
}

interface Scene {
  name: string;
  measure(simulation: Simulation): Measure;
  entries: Entry[]; // limber's comes first.
}

function jelly(substeps: number, peers: Record<string, Entry['create']>): Scene {
  const engines = { limber: limberCubes, ...peers };
  const entries = Object.entries(engines).map(([engine, create]) => ({ engine, substeps, create }));
  return { name: 'jelly-100', measure: measureCubes, entries };
}

// Rapier needs no more than 4 substeps to keep its cubes' volume, so it meets limber there.
const scenes: Scene[] = [
  {
    name: 'cloth-64',
    measure: measureCloth,
    entries: [
      { engine: 'limber', substeps: 20, create: limberCloth },
      { engine: 'Jolt', substeps: 20, create: joltCloth },
      { engine: 'Rapier', substeps: 14, create: rapierCloth },
    ],
  },
  jelly(10, { Jolt: joltCubes }),
  jelly(4, { Jolt: joltCubes, Rapier: rapierCubes }),
];

function run(scene: Scene) {
  const runs = scene.entries.map((entry) => {
    const simulation = entry.create(entry.substeps);
    return { entry, simulation, measure: scene.measure(simulation), times: [] as number[] };
  });
  for (let first = 0; first < STEPS; first += STEPS_IN_A_TURN) {
    for (const { simulation, measure, times } of runs) {
      for (let step = first; step < first + STEPS_IN_A_TURN; step++) {
        const start = performance.now();
        simulation.step();
        times.push(performance.now() - start);
        measure.observe(step);
      }
    }
  }
  return runs.map(({ entry, measure, times }) => {
    return { ...entry, ms: times.sort((a, b) => a - b)[STEPS / 2], error: measure.error(), squash: measure.squash?.() };
  });
}

function printRow(cells: (string | number)[]): void {
  console.log(cells.map((cell, column) => (column < 2 ? `${cell}`.padEnd(11) : `${cell}`.padStart(10))).join(''));
}

function percent(share?: number): string {
  return share === undefined ? '' : `${(100 * share).toFixed(2)}%`;
}

const names = process.argv.slice(2);
const unknown = names.find((name) => !scenes.some((scene) => scene.name === name));
if (unknown !== undefined) {
  console.error(`There is no scene "${unknown}"; expected cloth-64 or jelly-100.`);
  process.exit(2);
}

printRow(['scene', 'engine', 'substeps', 'ms', 'error', 'squash', 'limber is']);
for (const scene of scenes.filter(({ name }) => !names.length || names.includes(name))) {
  const results = run(scene);
  const [ours] = results;
  for (const { engine, substeps, ms, error, squash } of results) {
    const squashesAlike = squash === undefined || Math.abs(Number(ours.squash) / squash - 1) <= SQUASH_TOLERANCE;
    const compares = squashesAlike && ours.error <= MOST_ERROR_RATIO * error;
    const speed = !compares ? 'unequal' : engine === ours.engine ? '' : `${(ms / ours.ms).toFixed(1)}×`;
    printRow([scene.name, engine, substeps, ms.toFixed(3), percent(error), percent(squash), speed]);
    if (!compares) process.exitCode = 1;
  }
}
