// What Rapier's two scenes share.
import RAPIER from '@dimforge/rapier3d-simd-compat';
import { STEP_SECONDS, type Peer } from './serve.js';

await RAPIER.init();

export const FRICTION = 0.6;

/** Here and in `peerOf`, the extra substeps and iterations that Rapier adds by default are turned off. */
export function makeWorld(substeps: number): RAPIER.World {
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  world.timestep = STEP_SECONDS;
  world.numSolverIterations = substeps;
  world.integrationParameters.softBodiesMaxExtraSubsteps = 0;
  return world;
}

/** A slab 1 m thick whose face is a plane at right angles to an axis. */
export function addWall(world: RAPIER.World, point: number[], normal: number[]): void {
  const [halfX, halfY, halfZ] = normal.map((part) => (part ? 0.5 : 20));
  const [x, y, z] = point.map((part, axis) => part - normal[axis] / 2);
  world.createCollider(RAPIER.ColliderDesc.cuboid(halfX, halfY, halfZ).setTranslation(x, y, z).setFriction(FRICTION));
}

export function peerOf(world: RAPIER.World, descs: RAPIER.SoftBodyDesc[]): Peer {
  const skin = RAPIER.ColliderDesc.ball(1).setFriction(FRICTION); // Its shape is replaced by the body's surface.
  const bodies = descs.map((desc) =>
    world.createSoftBody(desc.setSurfaceCollider(skin).setCanSleep(false).setAdditionalPgsIterations(0)),
  );
  return { step: () => world.step(), read: () => bodies.flatMap((body) => [...body.particlePositions()]) };
}
