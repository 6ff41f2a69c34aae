// Usage: node compare-poses.js LIMBER SCRATCH_FOLDER MODEL...
// Fails unless `limber pose` gives what three.js does, at rest and at several times of each clip.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { Vector3 } from 'three';
import { loadModel } from './three-model.js';

const TOLERANCE = 1e-4; // Of the model's size.
// Of the longest clip's length; shorter clips loop. They miss the round times where step keys fall.
const FRACTIONS = [0.2371, 0.6183, 1.8713];

const [limber, scratch, ...paths] = process.argv.slice(2);

function parseObj(text, withFaces) {
  const objects = [];
  let first = 1;
  for (const [line] of text.matchAll(withFaces ? /^.+/gm : /^[ov] .*/gm)) {
    const [keyword, ...words] = line.split(' ');
    const object = objects.at(-1);
    if (keyword === 'o') {
      first += object?.vertices.length ?? 0;
      objects.push({ vertices: [], faces: [] });
    }
    if (keyword === 'v') object.vertices.push(new Vector3(+words[0], +words[1], +words[2]));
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

function comparePose(model, options, expected, withFaces = false) {
  const output = join(scratch, 'pose.obj');
  execFileSync(limber, ['pose', ...options, '--threads', '1', '-o', output], { stdio: 'pipe' });
  const actual = parseObj(readFileSync(output, 'utf8'), withFaces);
  rmSync(output);
  const error = worstDistance(actual, expected, withFaces) / model.size;
  assert.ok(error <= TOLERANCE, `${options.join(' ')}: a vertex is off by ${error} of the model's size`);
  return error;
}

function compareAlone(path, model, clip, time) {
  const expected = model.pose(model.clips[clip] ?? null, time).map(joinPrimitives);
  return comparePose(model, [path, '--clip', `${clip ?? 'none'}`, '--time', `${time}`], expected, clip === null);
}

// Reading a model takes far longer than posing it, so one scene plays all its clips: object N plays clip N.
function compareEveryClip(path, model, time) {
  const scene = join(scratch, 'clips.json');
  const isMd2 = path.endsWith('.md2'); // Its clips' names are made by the loader, so they are compared too.
  const objects = model.clips.map(({ name }, index) => ({ model: resolve(path), clip: isMd2 ? name : index }));
  writeFileSync(scene, JSON.stringify({ version: 1, objects }));
  const verticesOf = (clip) => [].concat(...model.pose(clip, time).flatMap((parts) => parts.map((p) => p.vertices)));
  const expected = model.clips.map((clip) => ({ vertices: verticesOf(clip) }));
  return comparePose(model, [scene, '--time', `${time}`], expected);
}

async function compareModel(path) {
  const model = await loadModel(path);
  assert.ok(model.size > 0, 'three.js finds nothing in it');
  const count = model.clips.length;
  const longest = Math.max(0, ...model.clips.map(({ duration }) => duration)) || 1;
  const times = FRACTIONS.map((fraction) => fraction * longest);
  const errors = [compareAlone(path, model, null, 0)];
  if (count > 0) errors.push(...times.map((time) => compareAlone(path, model, count - 1, time)));
  if (count > 1) errors.push(...times.map((time) => compareEveryClip(path, model, time)));
  const worst = Math.max(...errors).toExponential(1);
  console.log(`${basename(path)}: ${1 + count * times.length} poses agree within ${worst} of its size`);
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
