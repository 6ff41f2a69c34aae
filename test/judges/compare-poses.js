// Usage: node compare-poses.js LIMBER SCRATCH_FOLDER MODEL...
// Fails unless `limber pose` gives what three.js does, at rest and at several times of each clip.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFile, rm } from 'node:fs/promises';
import { cpus } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { Vector3 } from 'three';
import { loadModel } from './three-model.js';

const TOLERANCE = 1e-4; // Of the model's size.
// Of a clip's length. They miss the round times where step keys fall, and the last one has looped.
const FRACTIONS = [0.2371, 0.6183, 1.8713];

const [limber, scratch, ...paths] = process.argv.slice(2);

function parseObj(text) {
  const objects = [];
  let first = 1;
  for (const [keyword, ...words] of text.split('\n').map((line) => line.split(' '))) {
    const object = objects.at(-1);
    if (keyword === 'o') {
      first += object?.vertices.length ?? 0;
      objects.push({ vertices: [], faces: [] });
    }
    if (keyword === 'v') object.vertices.push(new Vector3(...words.map(Number)));
    if (['f', 'l', 'p'].includes(keyword)) object.faces.push(words.map((word) => Number(word) - first));
  }
  return objects;
}

function joinPrimitives(primitives) {
  let vertices = [];
  let faces = [];
  for (const primitive of primitives) {
    faces = faces.concat(primitive.faces.map((face) => face.map((vertex) => vertex + vertices.length)));
    vertices = vertices.concat(primitive.vertices);
  }
  return { vertices, faces };
}

// The same for faces that differ only in their order, or in the corner that a triangle starts from.
function describeFaces(faces) {
  const turned = (face, start) => face.map((_, corner) => face[(start + corner) % face.length]).join(' ');
  const describe = (face) => (face.length === 3 ? [0, 1, 2].map((start) => turned(face, start)).sort()[0] : `${face}`);
  return faces.map(describe).sort().join('\n');
}

function worstDistance(actual, expected, withFaces) {
  assert.equal(actual.length, expected.length, 'the number of objects differs');
  let worst = 0;
  expected.forEach(({ vertices, faces }, object) => {
    assert.equal(actual[object].vertices.length, vertices.length, `object ${object} has other vertices`);
    if (withFaces) {
      assert.ok(describeFaces(actual[object].faces) === describeFaces(faces), `object ${object} has other faces`);
    }
    vertices.forEach((point, vertex) => (worst = Math.max(worst, point.distanceTo(actual[object].vertices[vertex]))));
  });
  return worst;
}

async function comparePose(path, model, { clip, time }, output) {
  const options = ['--clip', `${clip ?? 'none'}`, '--time', `${time}`];
  await promisify(execFile)(limber, ['pose', path, ...options, '--threads', '1', '-o', output]);
  const actual = parseObj(await readFile(output, 'utf8'));
  await rm(output);
  const expected = model.pose(model.clips[clip] ?? null, time).map(joinPrimitives);
  const error = worstDistance(actual, expected, clip === null) / model.size;
  assert.ok(error <= TOLERANCE, `${options.join(' ')}: a vertex is off by ${error} of the model's size`);
  return error;
}

async function compareModel(path) {
  const model = await loadModel(path);
  assert.ok(model.size > 0, 'three.js finds nothing in it');
  const cases = [{ clip: null, time: 0 }];
  model.clips.forEach(({ duration }, clip) => {
    cases.push(...FRACTIONS.map((fraction) => ({ clip, time: fraction * (duration || 1) })));
  });
  const pending = cases.values();
  let worst = 0;
  const work = async (_, worker) => {
    for (const next of pending) {
      const error = await comparePose(path, model, next, join(scratch, `pose-${worker}.obj`));
      worst = Math.max(worst, error);
    }
  };
  const failure = (await Promise.allSettled(cpus().slice(0, 4).map(work))).find(({ reason }) => reason);
  if (failure) throw failure.reason;
  console.log(`${basename(path)}: ${cases.length} poses agree within ${worst.toExponential(1)} of its size`);
}

assert.ok(paths.length > 0, 'no models were given');
for (const path of paths) {
  try {
    await compareModel(path);
  } catch (error) {
    console.error(`FAILED ${path}: ${error.message}`);
    process.exitCode = 1;
  }
}
