import assert from 'node:assert/strict';
import { test } from 'node:test';
import { RestShape, World } from 'limber';
import { cube, fails, largestGap, near, particlesOf, repeat, seeded, sheet, warnings } from './support.js';

const G = 9.81;
const jelly = RestShape.fromSurface({ kind: 'jelly', ...cube(), cellSize: 0.34 });
const cloth = RestShape.fromSurface({ kind: 'cloth', ...sheet() });
const TOP_EDGE = { min: [-1, -0.01, -1], max: [2, 1, 1] };

test('a body flies as theory says, for any gravity, place and throw', () => {
  const random = seeded(1), vector = (most) => [random(-most, most), random(-most, most), random(-most, most)];
  repeat(8, (round) => {
    const gravity = round ? vector(10) : [0, 0, 0], position = vector(1000), velocity = vector(5);
    const world = new World({ gravity, substeps: 50 });
    const [x, y, z] = position, body = world.addBody(jelly, { position: { x, y, z }, velocity });
    repeat(30, () => world.step());
    const motion = body.motion();
    near(motion.mass, 1000, 1);
    repeat(3, (c) => near(motion.center[c], position[c] + velocity[c] / 2 + gravity[c] / 8, 2e-3));
    repeat(3, (c) => near(motion.velocity[c], velocity[c] + gravity[c] / 2, 2e-3));
  });
});

test("a hanging mass stretches its edge by Hooke's law", () => {
  const shape = RestShape.fromParticles({ positions: [0, 0, 0, 0, -1, 0], masses: [1, 2], edges: [0, 1] });
  const world = new World({ substeps: 20, sleep: false });
  const body = world.addBody(shape, { pinnedParticles: [0], material: { edgeCompliance: 0.005, drag: 8, dampingRatio: 0 } });
  repeat(240, () => world.step());
  near(particlesOf(body)[4], -1 - 2 * G * 0.005, 1e-3);
  assert.equal(body.substeps, 20);
  assert.equal(body.asleep, false);
  assert.deepEqual([...shape.particles()], [0, 0, 0, 0, -1, 0]);
});

test('a friction of 0 means none, and not the default', () => {
  const slide = (friction) => {
    const world = new World();
    world.addCollider({ shape: 'plane' });
    const body = world.addBody(jelly, { position: [0, 0.5, 0], velocity: [1, 0, 0], material: { friction } });
    repeat(60, () => world.step());
    return body.motion().velocity[0];
  };
  near(slide(0), 1, 0.02);
  near(slide(undefined), 0, 0.2);
});

test('jelly comes to rest on top of each shape of collider', () => {
  const quarterTurn = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
  for (const collider of [
    { shape: 'plane', position: [0, 2, 0], normal: [1, 0, 0], rotation: quarterTurn },
    { shape: 'sphere', position: [0, -98, 0], radius: 100 },
    { shape: 'capsule', position: [0, -148, 0], radius: 100, halfHeight: 50 },
    { shape: 'box', position: [0, 1, 0], halfExtents: [3, 0.5, 3], radius: 0.5 },
    { shape: 'mesh', ...cube(4) },
  ]) {
    const world = new World(), body = world.addBody(jelly, { position: [0, 2.6, 0], material: { dampingRatio: 1 } });
    world.addCollider(collider);
    repeat(90, () => world.step());
    near(body.motion().center[1], 2.49, 0.03, collider.shape);
    assert.ok(body.motion().grounded);
  }
});

test('a collider lifts a body as it moves, and holds nothing once it is disposed or ignored', () => {
  const world = new World(), floor = world.addCollider({ shape: 'plane', filter: { layers: 2 } });
  const body = world.addBody(jelly, { position: [0, 0.5, 0] });
  const ghost = world.addBody(jelly, { position: [5, 0.5, 0], filter: { ignores: 2 } });
  floor.move([0, 1, 0], undefined, 1);
  repeat(120, () => world.step());
  near(body.motion().center[1], 1.49, 0.05);
  assert.ok(ghost.motion().center[1] < -10);
  floor.dispose();
  repeat(60, () => world.step());
  assert.ok(body.motion().center[1] < -2);
});

test("vertices come back in order, in the world, with their normals turned, at any fraction", () => {
  const { positions } = cube(), normals = positions.map((_, i) => (i % 3 ? 0 : 1));
  const tangents = Array.from({ length: 32 }, (_, i) => [0, 0, 1, -1][i % 4]);
  const world = new World({ gravity: [0, 0, 0] });
  const shape = RestShape.fromSurface({ kind: 'jelly', ...cube(), normals, tangents, cellSize: 0.5 });
  const body = world.addBody(shape, { position: [1e5, 0, 0], rotation: { x: 0, y: 0, z: 1, w: 0 }, velocity: [0, 0, 6] });
  const out = { positions: new Float64Array(24), normals: new Float32Array(24), tangents: new Float32Array(32) };
  world.step();
  body.readVertices(out, 0.25);
  const expected = positions.map((value, i) => [1e5 - value, -value, value + 0.025][i % 3]);
  near(largestGap(out.positions, expected), 0, 1e-4);
  near(largestGap(out.normals, normals.map((value) => -value)), 0, 1e-4);
  near(largestGap(out.tangents, tangents), 0, 1e-4);
});

test('particles that are set read back the same', () => {
  const random = seeded(2), body = new World().addBody(jelly, { position: [7, 8, 9] });
  const positions = particlesOf(body).map((value) => value + random(-0.05, 0.05)), velocities = positions.map(() => random());
  body.setParticles(positions, velocities);
  const read = new Float32Array(velocities.length);
  body.readParticles(undefined, read);
  near(largestGap(particlesOf(body), positions), 0, 1e-6);
  near(largestGap(read, velocities), 0, 1e-6);
});

test('pins hold and move, wind lifts the rest, and a reset stills it', () => {
  const world = new World(), body = world.addBody(cloth, { pins: [TOP_EDGE] });
  const vertices = { positions: new Float32Array(3 * body.vertexCount) };
  world.setSettings({ wind: [0, 0, 6] });
  repeat(60, (step) => (body.movePins([(step + 1) / 60, 0, 0]), world.step()));
  body.readVertices(vertices);
  near(largestGap(vertices.positions.slice(0, 3), [1, 0, 0]), 0, 1e-5);
  assert.ok(vertices.positions.at(-1) > 0.3);
  const before = body.motion();
  body.teleport([1, 50, 0]);
  near(body.motion().center[1], before.center[1] + 50, 1e-4);
  body.reset([0, 0, 0]);
  body.readVertices(vertices);
  near(largestGap(vertices.positions, sheet().positions), 0, 1e-5);
});

test('an impulse adds its momentum, and a poke acts only near its point', () => {
  const world = new World({ gravity: [0, 0, 0] }), body = world.addBody(jelly, { material: { mass: 4 } });
  body.poke([0.5, 0.5, 0.5], [0, -2, 0], 0.5);
  const velocities = new Float32Array(3 * body.particleCount), rest = jelly.particles();
  body.readParticles(undefined, velocities);
  near(Math.min(...velocities), -2, 0.1);
  repeat(body.particleCount, (p) => rest[3 * p] < 0 && assert.equal(velocities[3 * p + 1], 0));
  body.addImpulse([2, 0, 0]);
  near(body.motion().velocity[0], 0.5, 1e-5);
});

test('what is held follows the hand, and falls when it is let go', () => {
  const world = new World(), body = world.addBody(jelly);
  assert.equal(body.grab([9, 9, 9]), false);
  fails(() => body.drag([0, 0, 0]), 'argument', /not held/);
  assert.equal(body.grab([0, 0.5, 0], 0.6), true);
  body.drag([0, 2, 0]);
  repeat(180, () => world.step());
  near(body.motion().center[1], 1.4, 0.25);
  body.letGo();
  repeat(60, () => world.step());
  assert.ok(body.motion().center[1] < -2);
});

test('a new material takes effect, and a body at rest sleeps', () => {
  const world = new World(), body = world.addBody(jelly, { position: [0, 0.5, 0] });
  world.addCollider({ shape: 'plane' });
  body.setMaterial({ density: 250, dampingRatio: 1 });
  repeat(240, () => world.step());
  near(body.motion().mass, 250, 0.5);
  assert.ok(body.asleep);
});

test('a warning arrives after the call that met it', async () => {
  warnings.length = 0;
  new World().addBody(cloth, { pins: [{ min: [5, 5, 5], max: [6, 6, 6] }] });
  assert.deepEqual(warnings, []);
  await null;
  assert.match(warnings.at(-1), /pin 0.*empty/);
});

function busyWorld() {
  const world = new World({ wind: [0, 0, 2] });
  const floor = world.addCollider({ shape: 'plane', position: [0, -1.2, 0] });
  const bodies = [world.addBody(cloth, { pins: [TOP_EDGE] }), world.addBody(jelly, { position: [0.5, 0, 0.7] })];
  return { world, floor, bodies };
}

test('a snapshot replays to the same hash, in its own world or in a twin', () => {
  const { world } = busyWorld(), twin = busyWorld().world;
  const run = (which) => (repeat(20, () => which.step()), which.hash());
  const atSave = run(world), snapshot = world.save(), later = run(world);
  assert.notEqual(later, atSave);
  assert.ok(later >= 0n && atSave >= 0n);
  for (const which of [world, twin]) {
    which.restore(snapshot);
    assert.equal(which.hash(), atSave);
    const reused = new Uint8Array(snapshot.length);
    assert.equal(which.save(reused), reused);
    assert.deepEqual(reused, snapshot);
    assert.equal(run(which), later);
  }
});

test('a damaged snapshot is refused, and changes nothing', () => {
  const { world } = busyWorld(), random = seeded(3), snapshot = world.save();
  world.step();
  const hash = world.hash();
  repeat(20, () => {
    const damaged = snapshot.slice();
    damaged[Math.floor(random(64, damaged.length))] ^= 0x10;
    fails(() => world.restore(damaged), 'format');
    fails(() => world.restore(snapshot.subarray(0, Math.floor(random(0, snapshot.length)))), 'format');
  });
  assert.equal(world.hash(), hash);
});

test('a restore disposes of later things and brings back earlier ones, and no handle changes its meaning', () => {
  const { world, floor, bodies } = busyWorld();
  world.step();
  const snapshot = world.save(), added = world.addBody(jelly, { position: [9, 0, 0] });
  floor.dispose();
  world.restore(snapshot);
  assert.deepEqual([added.disposed, floor.disposed], [true, false]);
  const heir = world.addBody(jelly, { position: [-9, 0, 0] });
  world.restore(world.save());
  assert.deepEqual([added.disposed, heir.disposed], [true, false]);

  bodies[1].dispose();
  heir.dispose();
  fails(() => world.restore(snapshot), 'not-found');
  world.addBody(jelly);
  world.restore(snapshot);
  near(bodies[1].motion().center[2], 0.7, 0.01);
});

test('a restore does not bring back a handle whose id belongs to a body of another shape', () => {
  const world = new World();
  world.step();
  const empty = world.save();
  world.addBody(jelly);
  const withJelly = world.save();
  world.restore(empty);
  const speck = world.addBody(RestShape.fromParticles({ positions: [0, 0, 0] }));
  speck.dispose();
  world.addBody(jelly);
  world.restore(withJelly);
  fails(() => speck.readVertices({ positions: new Float32Array(3) }), 'state');
});
