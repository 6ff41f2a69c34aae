// Usage: node play.js REQUESTS OUTPUT
// Each line of REQUESTS is a clip's index (-1 for the rest pose), a time and a glTF file. For each, OUTPUT gets a
// 32-bit count of vertices and then their world positions as floats.
import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { loadModel } from './three-model.js';

const [requests, output] = process.argv.slice(2);
let loaded = {};

// three.js warns of each track whose node is outside the scene.
console.warn = () => {};

writeFileSync(output, '');
for (const [, clip, time, path] of readFileSync(requests, 'utf8').matchAll(/^(\S+) (\S+) (.+)$/gm)) {
  if (loaded.path !== path) loaded = { path, ...(await loadModel(path, { everyVertex: true, once: true })) };
  assert.ok(Number(clip) < loaded.clips.length, `${path} has no clip ${clip}`);
  const parts = loaded.pose(loaded.clips[clip] ?? null, Number(time)).flat();
  const count = parts.reduce((sum, part) => sum + part.vertices.length, 0);
  const floats = new Float32Array(3 * count);
  let at = 0;
  for (const { vertices } of parts) for (const point of vertices) point.toArray(floats, 3 * at++);
  appendFileSync(output, Uint32Array.of(count));
  appendFileSync(output, floats);
}
