import assert from 'node:assert/strict';
import { init, LimberError } from 'limber';

export const warnings = [];
await init({ onWarning: (message) => warnings.push(message) });

/** Numbers from `low` to `high`, the same on every run. */
export function seeded(seed) {
  return (low = 0, high = 1) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return low + ((high - low) * seed) / 2 ** 32;
  };
}

export function near(actual, expected, tolerance, what = 'the value') {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what} is ${actual}; expected ${expected} ± ${tolerance}`);
}

export function largestGap(a, b) {
  assert.equal(a.length, b.length);
  assert.ok(a.length > 0);
  return Array.from(a).reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);
}

export function fails(call, code, message = /./) {
  assert.throws(call, (error) => {
    assert.ok(error instanceof LimberError, error.stack);
    assert.match(error.message, message);
    assert.equal(error.code, code);
    return true;
  }, `${call} did not fail`);
}

export function repeat(count, call) {
  for (let i = 0; i < count; i++) call(i);
}

export function cube(side = 1) {
  return {
    positions: [0, 1, 2, 3, 4, 5, 6, 7].flatMap((c) => [c & 1, (c >> 1) & 1, c >> 2].map((bit) => (bit - 0.5) * side)),
    triangles: [0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5],
  };
}

/** A square metre in the xy plane, with its top edge on the x axis. */
export function sheet(side = 8) {
  const positions = [], triangles = [];
  repeat(side * side, (v) => {
    const column = v % side, row = Math.floor(v / side);
    positions.push(column / (side - 1), -row / (side - 1), 0);
    if (column && row) triangles.push(v, v - side, v - 1, v - 1, v - side, v - side - 1);
  });
  return { positions, triangles };
}

export function translation(x, y, z) {
  return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];
}

export function particlesOf(body) {
  const positions = new Float64Array(3 * body.particleCount);
  body.readParticles(positions);
  return positions;
}
