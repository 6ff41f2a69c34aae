import assert from 'node:assert/strict';
import { test } from 'node:test';
import { RestShape, Skinner, Springs, World } from 'limber';
import { cube, fails, largestGap, near, repeat, seeded, sheet, translation } from './support.js';

test('skinning is the weighted sum, for any number of influences', () => {
  const random = seeded(4), list = (length, make) => Array.from({ length }, make);
  for (const influences of [1, 2, 4, 7]) {
    const count = 37, positions = list(3 * count, () => random(-1, 1));
    const joints = list(5 * 16, (_, i) => (i % 4 === 3 ? Number(i % 16 === 15) : random(-1, 1)));
    const boneIndices = list(count * influences, () => Math.floor(random(0, 5)));
    const boneWeights = list(count * influences, () => random(0.1, 1));
    const expected = positions.map((_, i) => {
      const v = Math.floor(i / 3), row = i % 3, point = [...positions.slice(3 * v, 3 * v + 3), 1];
      let sum = 0, total = 0;
      for (let n = v * influences; n < (v + 1) * influences; n++) {
        point.forEach((value, column) => (sum += boneWeights[n] * joints[16 * boneIndices[n] + 4 * column + row] * value));
        total += boneWeights[n];
      }
      return sum / total;
    });
    const skinner = new Skinner({ positions, boneIndices, boneWeights }), out = { positions: new Float32Array(3 * count) };
    skinner.apply(joints, out);
    near(largestGap(out.positions, expected), 0, 1e-5);
    fails(() => skinner.apply(joints.slice(0, 16), out), 'argument');
  }
});

test('flesh lags behind a bone that speeds up, except where it is rigid', () => {
  const lag = (options) => {
    const part = { ...cube(), boneIndices: new Uint8Array(8), boneWeights: new Float32Array(8).fill(1), ...options.part };
    const shape = RestShape.fromSkin({ kind: 'flesh', parts: [part], restJoints: translation(0, 0, 0), ...options.skin });
    const world = new World(), body = world.addBody(shape, { material: { dampingRatio: 1 } });
    repeat(60, (step) => (body.setJoints(translation((step / 60) ** 2, 0, 0)), world.step()));
    const offsets = { positions: new Float32Array(24) };
    body.addOffsets([offsets]);
    return offsets.positions[0];
  };
  // A mass on a spring trails by a / ω². The default is 3.8 Hz at the mean depth, and a corner lies deeper.
  const theory = -2 / (2 * Math.PI * 3.8) ** 2, free = lag({});
  assert.ok(free < theory / 2 && free > theory * 3, `it lags by ${free}`);
  assert.equal(lag({ skin: { jointSoftness: [0] } }), 0);
  assert.equal(lag({ part: { softness: new Float32Array(8) } }), 0);
});

test('worn cloth keeps its pins on the skin, and blows clear of its wearer', () => {
  const rest = [...translation(0.5, -0.5, -0.55), ...translation(0, 0, 0)];
  const shape = RestShape.fromSkin({ kind: 'cloth', parts: [{ ...sheet(), firstJoint: 1 }], wearer: [cube()], restJoints: rest });
  const world = new World({ wind: [0, 0, 8] }), body = world.addBody(shape);
  repeat(60, () => (body.setJoints(rest), world.step()));
  const offsets = { positions: new Float32Array(3 * 64) };
  body.addOffsets([offsets]);
  assert.equal(largestGap(offsets.positions.slice(9, 12), [0, 0, 0]), 0);
  assert.ok(offsets.positions.at(-1) > 0.3);
});

const at = (x, y, z) => [x, y, z, 0, 0, 0, 1, 1, 1, 1];
/** A fixed node, and two bones of half a metre that hang from it. */
const TAIL = { parents: [-1, 0, 1], pose: [...at(0, 0, 0), ...at(0, 0, 0), ...at(0, -0.5, 0)] };
const turnAboutZ = (pose, node) => 2 * Math.atan2(pose[10 * node + 5], pose[10 * node + 6]);

function settledTip(springs) {
  const out = new Float32Array(30);
  repeat(300, () => springs.update(1 / 60, TAIL.pose, out));
  return turnAboutZ(out, 1) + turnAboutZ(out, 2);
}

test('a steady force bends a chain by atan(a / ω²L), before and after retuning', () => {
  const chain = { frequency: 1, dampingRatio: 1 };
  const springs = new Springs({ ...TAIL, chains: [{ node: 1, ...chain }], gravity: [5, 0, 0] });
  near(settledTip(springs), Math.atan(5 / (2 * Math.PI) ** 2), 0.005);
  springs.setChain(0, { ...chain, frequency: 2 });
  springs.setForces([-9, 0, 0], [0, 0, 0]);
  near(settledTip(springs), Math.atan(-9 / (4 * Math.PI) ** 2), 0.005);
  fails(() => springs.setChain(1, {}), 'argument', /no chain 1/);
});

test('a collider stops a chain', () => {
  const colliders = [{ shape: 'plane', position: [0.01, 0, 0], normal: [-1, 0, 0] }];
  near(settledTip(new Springs({ ...TAIL, chains: [{ node: 1, frequency: 1 }], gravity: [5, 0, 0], colliders })), 0, 0.02);
});

test('springs replay from a snapshot, and feel a move but not a teleport or reset', () => {
  const springs = new Springs({ ...TAIL, chains: [{ node: 1 }], gravity: [0, 0, 0] }), out = new Float32Array(30);
  const swing = (x) => (repeat(5, () => springs.update(1 / 60, TAIL.pose, out, at(x, 0, 0))), turnAboutZ(out, 1));
  springs.teleport(at(3, 0, 0));
  near(swing(3), 0, 1e-6);
  const snapshot = springs.save(), moved = swing(3.1);
  assert.ok(Math.abs(moved) > 0.01);
  springs.restore(snapshot);
  assert.equal(swing(3.1), moved);
  springs.reset(TAIL.pose, at(8, 0, 0));
  near(swing(8), 0, 1e-6);
});
