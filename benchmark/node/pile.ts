// Rapier: limber's own particles and tetrahedra, with its mass and modulus.
import RAPIER from '@dimforge/rapier3d-simd-compat';
import { addWall, makeWorld, peerOf } from './rapier.js';
import { serve } from './serve.js';

interface Scene {
  cubes: number[][]; // Each one's particles.
  tetrahedra: number[];
  walls: { point: number[]; normal: number[] }[];
  mass: number;
  youngModulus: number;
  poissonRatio: number;
}

const T = JSON.parse(process.env.T ?? '{}');

await serve((scene: Scene) => {
  const world = makeWorld(T.sub, T.extra ?? 0);
  for (const { point, normal } of scene.walls) addWall(world, point, normal);
  const material = new RAPIER.SoftBodyMaterial();
  material.youngModulus = scene.youngModulus;
  material.poissonRatio = scene.poissonRatio;
  const cubes = scene.cubes.map((particles) =>
    new RAPIER.SoftBodyDesc(particles)
      .setCells(scene.tetrahedra)
      .setCellModel(T.model)
      .setMaterial(material)
      .setMass(scene.mass)
      .setParticleRadius(T.radius ?? 0.01)
      .setAdditionalPgsIterations(T.pgs ?? 0),
  );
  return peerOf(world, cubes);
});
