// Rapier's SIMD build. Its edges and volumes are stiffened until only its substeps limit them, which lets it reach a
// given quality soonest. Its corotational cells take over twice as long.
import RAPIER from '@dimforge/rapier3d-simd-compat';
import { addWall, FRICTION, makeWorld } from '../rapier.js';
import { cloth, cubes, type Simulation } from './scenes.js';

const HERTZ = 1000;
const PARTICLE_RADIUS = 0.01;

function simulate(world: RAPIER.World, descs: RAPIER.SoftBodyDesc[]): Simulation {
  const bodies = descs.map((desc) =>
    world.createSoftBody(desc.setSoftness(HERTZ, 1).setCanSleep(false).setAdditionalPgsIterations(0)),
  );
  return { step: () => world.step(), read: (body) => bodies[body].particlePositions() };
}

export function rapierCloth(substeps: number): Simulation {
  const sheet = new RAPIER.SoftBodyDesc(cloth.positions)
    .setEdges(cloth.edges)
    .setPinnedParticles(cloth.pins)
    .setParticleMass(1)
    .setLinearDamping(cloth.drag)
    .setNoSurfaceCollider();
  return simulate(makeWorld(substeps), [sheet]);
}

export function rapierCubes(substeps: number): Simulation {
  const world = makeWorld(substeps);
  addWall(world, [14, 0, 14], [0, 1, 0]);
  const skin = RAPIER.ColliderDesc.ball(1).setFriction(FRICTION); // Its shape is replaced by the body's surface.
  const descs = cubes.centres.map(([x, y, z]) =>
    new RAPIER.SoftBodyDesc(cubes.positions)
      .setCells(cubes.tetrahedra)
      .setCellModel(RAPIER.SoftBodyCellModel.Volume)
      .setTranslation({ x, y, z })
      .setMass(cubes.mass)
      .setParticleRadius(PARTICLE_RADIUS)
      .setSurfaceCollider(skin),
  );
  return simulate(world, descs);
}
