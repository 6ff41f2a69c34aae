// three.js: MarchingCubes, with colours. Its field is strength / d² - subtract, set here to the same radius and reach.
import { Color, MeshBasicMaterial } from 'three';
import { MarchingCubes } from 'three/addons/objects/MarchingCubes.js';
import { serve } from './serve.js';

interface Scene {
  resolution: number;
  radius: number;
  reach: number;
  balls: { center: [number, number, number]; color: [number, number, number] }[];
}

const MOST_TRIANGLES = 100_000;

await serve(({ resolution, radius, reach, balls }: Scene) => {
  const cubes = new MarchingCubes(resolution, new MeshBasicMaterial(), false, true, MOST_TRIANGLES);
  const strength = cubes.isolation / (1 / radius ** 2 - 1 / reach ** 2);
  const colors = balls.map(({ color }) => new Color(...color));
  return {
    step() {
      cubes.reset();
      balls.forEach(({ center }, i) => cubes.addBall(...center, strength, strength / reach ** 2, colors[i]));
      cubes.update();
    },
    // Its mesh spans -1 to 1.
    read: () => Array.from(cubes.positionArray.subarray(0, 3 * cubes.count), (value) => (value + 1) / 2),
  };
});
