// Rapier: limber's own particles and tetrahedra, at the fastest settings found. Fewer substeps let the cubes sink into
// each other, and so cost more; its corotational cells cost about half as much again.
import RAPIER from '@dimforge/rapier3d-simd-compat';
import { addWall, makeWorld, peerOf } from './rapier.js';
import { serve } from './serve.js';

interface Scene {
  cubes: number[][]; // Each one's particles.
  tetrahedra: number[];
  walls: { point: number[]; normal: number[] }[];
  mass: number;
}

const SUBSTEPS = 4;
const PARTICLE_RADIUS = 0.01;

await serve((scene: Scene) => {
  const world = makeWorld(SUBSTEPS);
  for (const { point, normal } of scene.walls) addWall(world, point, normal);
  const cubes = scene.cubes.map((particles) =>
    new RAPIER.SoftBodyDesc(particles)
      .setCells(scene.tetrahedra)
      .setCellModel(RAPIER.SoftBodyCellModel.Volume)
      .setMass(scene.mass)
      .setParticleRadius(PARTICLE_RADIUS),
  );
  return peerOf(world, cubes);
});
