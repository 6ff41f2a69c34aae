// Rapier: its own cloth on the same grid.
import RAPIER from '@dimforge/rapier3d-simd-compat';
import { addWall, FRICTION, makeWorld, peerOf } from './rapier.js';
import { serve } from './serve.js';

interface Scene {
  side: number;
  width: number;
  height: number;
  radius: number;
}

const T = JSON.parse(process.env.T ?? '{}');

await serve(({ side, width, height, radius }: Scene) => {
  const world = makeWorld(T.sub, T.extra ?? 0);
  addWall(world, [0, 0, 0], [0, 1, 0]);
  world.createCollider(RAPIER.ColliderDesc.ball(radius).setTranslation(0, radius, 0).setFriction(FRICTION));
  const spacing = width / (side - 1);
  const corner = { x: -width / 2, y: height, z: -width / 2 };
  const sheet = RAPIER.SoftBodyDesc.cloth(corner, { x: spacing, y: 0, z: 0 }, { x: 0, y: 0, z: spacing }, side, side);
  const material = new RAPIER.SoftBodyMaterial();
  if (T.edge) material.edgeSoftness.naturalFrequency = T.edge;
  if (T.bend) material.bendSoftness.naturalFrequency = T.bend;
  if (T.radius) sheet.setParticleRadius(T.radius);
  return peerOf(world, [sheet.setMaterial(material).setSelfContacts(true).setAdditionalPgsIterations(T.pgs ?? 0)]);
});
