// limber, through the npm package's public API.
import { init, RestShape, World } from 'limber';
import { cloth, cubes, latticeIndex, type Simulation, STEP_SECONDS } from './scenes.js';

// It would warn that these substeps do not fully hold the materials. The scenes measure how well they do.
await init({ onWarning: () => undefined });

export function limberCloth(substeps: number): Simulation {
  const world = new World({ substeps, sleep: false });
  const shape = RestShape.fromParticles({ positions: cloth.positions, edges: cloth.edges });
  // The scene's only damping is its drag. More would hide strain.
  const material = { mass: shape.particleCount, edgeCompliance: cloth.compliance, drag: cloth.drag, dampingRatio: 0 };
  const body = world.addBody(shape, { material, pinnedParticles: cloth.pins });
  const points = new Float32Array(cloth.positions.length);
  return {
    step: () => world.step(STEP_SECONDS),
    read() {
      body.readParticles(points);
      return points;
    },
  };
}

/** Jelly from a plain cube mesh, as a user would make it. Its cage numbers the lattice its own way. */
export function limberCubes(substeps: number): Simulation {
  const world = new World({ substeps, sleep: false });
  world.addCollider({ shape: 'plane' });
  const positions = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((c) => [1, 2, 4].map((bit) => (c & bit ? 0.5 : -0.5) * cubes.width));
  const triangles = [
    0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5,
  ];
  const shape = RestShape.fromSurface({ kind: 'jelly', positions, triangles, cellSize: cubes.spacing });
  const rest = shape.particles();
  if (rest.length !== cubes.positions.length) throw new Error('the cage is not the lattice that the scene asks for');
  const material = { mass: cubes.mass, youngModulus: 7e6 };
  const bodies = cubes.centres.map((position) => world.addBody(shape, { position, material }));
  const [own, ordered] = [new Float64Array(rest.length), new Float64Array(rest.length)];
  return {
    step: () => world.step(STEP_SECONDS),
    read(body) {
      bodies[body].readParticles(own);
      for (let i = 0; i < own.length; i += 3) {
        ordered.set(own.subarray(i, i + 3), 3 * latticeIndex(rest.subarray(i, i + 3)));
      }
      return ordered;
    },
  };
}
