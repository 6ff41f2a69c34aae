// Rapier: its own cloth on the same grid. With its default edges and two substeps it takes 30% less time, but stretches
// over the sphere like rubber, by 12%, and so never folds or meets itself. These settings leave 4%.
import RAPIER from '@dimforge/rapier3d-simd-compat';
import { addWall, FRICTION, makeWorld, peerOf } from './rapier.js';
import { serve } from './serve.js';

interface Scene {
  side: number;
  width: number;
  height: number;
  radius: number;
}

const SUBSTEPS = 4;
const EDGE_HERTZ = 300;

await serve(({ side, width, height, radius }: Scene) => {
  const world = makeWorld(SUBSTEPS);
  addWall(world, [0, 0, 0], [0, 1, 0]);
  world.createCollider(RAPIER.ColliderDesc.ball(radius).setTranslation(0, radius, 0).setFriction(FRICTION));
  const spacing = width / (side - 1);
  const corner = { x: -width / 2, y: height, z: -width / 2 };
  const sheet = RAPIER.SoftBodyDesc.cloth(corner, { x: spacing, y: 0, z: 0 }, { x: 0, y: 0, z: spacing }, side, side);
  const material = new RAPIER.SoftBodyMaterial();
  material.edgeSoftness.naturalFrequency = EDGE_HERTZ;
  return peerOf(world, [sheet.setMaterial(material).setSelfContacts(true)]);
});
