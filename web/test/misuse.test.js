import assert from 'node:assert/strict';
import { test } from 'node:test';
import { init, RestShape, Skinner, Springs, World } from 'limber';
import { core } from '../dist/src/runtime.js';
import { cube, fails, particlesOf, repeat, seeded, sheet, translation } from './support.js';

const JELLY = { kind: 'jelly', ...cube(), cellSize: 0.5 };
const SKIN = { positions: [0, 0, 0], boneIndices: [0], boneWeights: [1] };
const POSE = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 1, 0, 0, 0, 0, 1, 1, 1, 1];
const SPRINGS = { parents: [-1, 0], pose: POSE, chains: [{ node: 0 }] };

test('bad input is refused by name, and leaks nothing', () => {
  const world = new World(), shape = RestShape.fromSurface(JELLY), body = world.addBody(shape);
  const hash = world.hash(), held = core.web_bytes_in_use();
  for (const [call, message] of [
    [() => new World({ gravty: [0, 0, 0] }), /no option "gravty"/],
    [() => new World({ gravity: [0, 0] }), /gravity has 2 numbers/],
    [() => new World({ gravity: 9.81 }), /gravity is not a vector/],
    [() => new World({ substeps: 1.5 }), /substeps holds 1.5/],
    [() => world.step(1), /0\.1/],
    [() => world.step(NaN), /nan/i],
    [() => world.restore([1, 2, 3]), /Uint8Array/],
    [() => world.addBody({}), /RestShape/],
    [() => world.addBody(shape, { material: { mass: -2 } }), /mass is -2/],
    [() => world.addBody(shape, { material: { mass: '2' } }), /mass is string/],
    [() => world.addBody(shape, { material: { stiffness: 2 } }), /no option "stiffness"/],
    [() => world.addBody(shape, { rotation: { x: 0, y: 0, z: 0 } }), /rotation/],
    [() => world.addBody(shape, { pinnedParticles: [1e6] }), /1000000/],
    [() => world.addCollider({ shape: 'cone' }), /plane, sphere/],
    [() => world.addCollider({ shape: 'sphere' }), /radius/],
    [() => RestShape.fromSurface({ ...JELLY, kind: 'flesh' }), /jelly, cloth, balloon/],
    [() => RestShape.fromSurface({ ...JELLY, positions: undefined }), /positions is not an array/],
    [() => RestShape.fromSurface({ ...JELLY, normals: [0, 1, 0] }), /normals has 3 numbers; expected 24/],
    [() => RestShape.fromSurface({ ...JELLY, triangles: [0, 1] }), /multiple of 3/],
    [() => RestShape.fromSurface({ ...JELLY, triangles: [0, 1, NaN] }), /triangles holds NaN/],
    [() => RestShape.fromSurface({ ...JELLY, triangles: [0, 1, 8] }), /8/],
    [() => RestShape.fromParticles({ positions: [0, 0, 0], masses: [1, 1] }), /masses/],
    [() => RestShape.fromSkin({ kind: 'flesh', parts: [{ ...cube(), boneWeights: [1] }], restJoints: POSE }), /restJoints/],
    [() => new Skinner({ ...SKIN, boneIndices: [] }), /boneIndices/],
    [() => new Springs({ ...SPRINGS, chains: [{ node: 2 }] }), /2/],
    [() => body.readVertices(new Float32Array(24)), /takes \{ positions/],
    [() => body.readVertices({ positions: new Float32Array(21) }), /expected 24/],
    [() => body.readVertices({ normals: new Float32Array(24) }), /normals/],
    [() => body.poke([0, 0, 0], [Infinity, 0, 0]), /velocity/],
    [() => body.setJoints(translation(0, 0, 0)), /made from skin/],
    [() => body.readVertices({ positions: new Int16Array(24) }), /Int16Array/],
    [() => body.readParticles(new Uint8Array(3 * body.particleCount)), /Uint8Array/],
    [() => body.setMaterial({ softness: 0 }), /softness is 0;/],
    [() => body.setMaterial(2), /a material takes an object/],
    [() => world.addCollider({ shape: 'box' }), /halfExtents/],
    [() => world.addCollider('plane'), /takes an object/],
    ...[RestShape.fromSurface, RestShape.fromParticles, RestShape.fromSkin].map((make) => [make, /takes an object/]),
    ...[World, Skinner, Springs].map((Class) => [() => new Class(null), /takes an object/]),
    [() => body.addOffsets([]), /made from skin/],
  ])
    fails(call, 'argument', message);
  fails(() => RestShape.fromSurface({ ...JELLY, cellSize: 1e-4 }), 'limit');
  assert.equal(world.hash(), hash);
  assert.equal(core.web_bytes_in_use(), held);
});

test('init refuses a misspelt option, and a skinner a bare array', async () => {
  await assert.rejects(init({ onwarning() {} }), /no option "onwarning"/);
  fails(() => new Skinner(SKIN).apply(translation(0, 0, 0), new Float32Array(3)), 'argument', /\{ positions/);
});

test('with any one option spoiled, a call works or throws a LimberError', () => {
  const random = seeded(5), pick = (list) => list[Math.floor(random(0, list.length))];
  const world = new World(), shape = RestShape.fromSurface(JELLY), restJoints = translation(0, 0, 0);
  const part = { ...cube(), boneIndices: new Uint8Array(8), boneWeights: new Array(8).fill(1), softness: new Array(8).fill(1) };
  const makers = [
    [(options) => RestShape.fromSurface(options), { ...JELLY, kind: 'cloth', normals: cube().positions }],
    [(options) => RestShape.fromParticles(options), { ...cube(), masses: new Array(8).fill(1), edges: [0, 1] }],
    [(options) => RestShape.fromSkin({ kind: 'flesh', parts: [options], restJoints, cellSize: 0.5 }), { ...part, firstJoint: 0 }],
    [(options) => world.addBody(shape, options), { position: [0, 0, 0], rotation: [0, 0, 0, 1], pinnedParticles: [0] }],
    [(options) => world.addCollider(options), { shape: 'mesh', ...cube(), friction: 1 }],
    [(options) => new Skinner(options), SKIN],
    [(options) => new Springs(options), { ...SPRINGS, root: POSE.slice(10) }],
  ];
  const spoil = (value) => {
    const odd = pick([NaN, -1, 0, 1e9, Infinity, 0.5]), list = Array.from(value.length ? value : [value]);
    return pick([odd, undefined, [], list.slice(1), [...list, ...list], [odd, ...list.slice(1)]]);
  };
  let refused = 0;
  repeat(400, () => {
    const [make, options] = pick(makers), key = pick(Object.keys(options));
    try {
      make({ ...options, [key]: spoil(options[key]) }).dispose();
    } catch (error) {
      assert.equal(error.name, 'LimberError', error.stack);
      refused++;
    }
  });
  assert.ok(refused > 200 && refused < 400);
});

test('disposal frees everything, and use after it is an error', () => {
  const held = core.web_bytes_in_use();
  const world = new World(), shape = RestShape.fromSurface(JELLY), skinner = new Skinner(SKIN), springs = new Springs(SPRINGS);
  const [gone, kept] = [world.addBody(shape), world.addBody(shape)], floor = world.addCollider({ shape: 'plane' });
  for (const thing of [shape, gone, gone, skinner, springs]) thing.dispose();
  world.step();
  assert.ok(kept.motion().velocity[1]);
  fails(() => world.addBody(shape), 'state', /rest shape was disposed/);
  world.dispose();
  for (const call of [
    () => world.step(),
    () => world.addCollider({ shape: 'plane' }),
    () => gone.asleep,
    () => kept.poke([0, 0, 0], [0, 0, 0]),
    () => floor.move([0, 0, 0]),
    () => shape.particles(),
    () => skinner.apply(translation(0, 0, 0), {}),
    () => springs.reset(POSE),
  ])
    fails(call, 'state', /disposed/);
  for (const thing of [world, kept, floor]) thing.dispose();
  assert.equal(core.web_bytes_in_use(), held);
});

test('memory may grow under a body, and a steady frame allocates nothing in the core', () => {
  const world = new World(), body = world.addBody(RestShape.fromSurface(JELLY), { position: [1, 2, 3] });
  const before = particlesOf(body), size = core.memory.buffer.byteLength;
  RestShape.fromSurface({ kind: 'cloth', ...sheet(150) }).dispose();
  assert.ok(core.memory.buffer.byteLength > size);
  assert.deepEqual(particlesOf(body), before);

  const out = { positions: new Float32Array(24) }, frame = () => (world.step(), body.readVertices(out));
  frame();
  const count = core.web_allocation_count();
  repeat(30, frame);
  assert.equal(core.web_allocation_count(), count);
});
