import assert from 'node:assert/strict';
import { test } from 'node:test';
import { soften } from 'limber/three';
import * as THREE from 'three';
import { interleaveAttributes } from 'three/addons/utils/BufferGeometryUtils.js';
import { core } from '../dist/src/runtime.js';
import { boundsOf, drawn, loadPup } from './scenes.js';
import { fails, largestGap, near, repeat, seeded } from './support.js';

const { AnimationMixer, Box3, BoxGeometry, Group, Mesh, PlaneGeometry, Raycaster, SphereGeometry, Vector3 } = THREE;
const WEIGHTLESS = { gravity: [0, 0, 0], floor: false };
const run = (soft, frames) => repeat(frames, () => soft.update(1 / 60));

function scramble(object, random, mirrored) {
  object.position.set(random(-5, 5), random(-5, 5), random(-5, 5));
  object.rotation.set(random(0, 6), random(0, 6), random(0, 6));
  object.scale.set(random(0.5, 2) * (mirrored ? -1 : 1), random(0.5, 2), random(0.5, 2));
  return object;
}

function valuesOf({ geometry }, name) {
  const attribute = geometry.attributes[name], { count, itemSize } = attribute;
  return Array.from({ length: count * itemSize }, (_, i) => attribute.getComponent(Math.floor(i / itemSize), i % itemSize));
}

function addMorph(mesh, relative) {
  const { geometry } = mesh, positions = valuesOf(mesh, 'position');
  geometry.morphTargetsRelative = relative;
  geometry.morphAttributes.position = [new THREE.Float32BufferAttribute(positions.map((value) => value * (relative ? 0.2 : 1.2)), 3)];
  mesh.updateMorphTargets();
  mesh.morphTargetInfluences[0] = 0.7;
}

const STORAGE = {
  plain: () => {},
  'without indices': (mesh) => (mesh.geometry = mesh.geometry.toNonIndexed()),
  'without normals': ({ geometry }) => geometry.deleteAttribute('normal').deleteAttribute('tangent'),
  interleaved: ({ geometry }) => {
    const [position, normal, uv] = interleaveAttributes(['position', 'normal', 'uv'].map((name) => geometry.attributes[name]));
    Object.assign(geometry.attributes, { position, normal, uv });
  },
  quantized: (mesh) =>
    mesh.geometry.setAttribute('position', new THREE.Int16BufferAttribute(valuesOf(mesh, 'position').map((v) => v * 32767), 3, true)),
  'half floats': (mesh) =>
    mesh.geometry.setAttribute('position', new THREE.Float16BufferAttribute(valuesOf(mesh, 'position').map(THREE.DataUtils.toHalfFloat), 3)),
  'relative morph': (mesh) => addMorph(mesh, true),
  'absolute morph': (mesh) => addMorph(mesh, false),
};

test('left alone, a soft mesh is drawn as it was, however it is stored and placed', () => {
  const random = seeded(6);
  Object.entries(STORAGE).forEach(([name, store], round) => {
    const mesh = new Mesh(new SphereGeometry(0.9, 10, 6)), other = scramble(new Mesh(new BoxGeometry()), random, false);
    mesh.geometry.computeTangents();
    store(mesh);
    const group = scramble(new Group(), random, round & 1).add(scramble(mesh, random, round & 2).add(other));
    scramble(new Group(), random, false).add(group);
    const kept = ['normal', 'tangent', 'uv'].filter((attribute) => mesh.geometry.attributes[attribute]);
    const look = () => [drawn(mesh), drawn(other), ...kept.map((attribute) => valuesOf(mesh, attribute))];
    const before = look(), soft = soften(group, { kind: round % 3 ? 'cloth' : 'jelly', ...WEIGHTLESS });
    run(soft, 2);
    look().forEach((after, i) => near(largestGap(after, before[i]), 0, 2e-3, `${name}, list ${i}`));
    soft.dispose();
  });
});

test('normals turn with the surface, under uneven scale too', () => {
  const mesh = new Mesh(new BoxGeometry(1, 1, 1).rotateZ(0.6));
  mesh.scale.set(3, 1, 1);
  const soft = soften(mesh, { kind: 'jelly', ...WEIGHTLESS });
  soft.body.addImpulse([0, 0.03 * soft.body.motion().mass, 0], [1, 0, 0.3]);
  run(soft, 60);
  const turned = valuesOf(mesh, 'normal');
  assert.ok(largestGap(turned, new BoxGeometry().rotateZ(0.6).attributes.normal.array) > 0.1);
  mesh.geometry.computeVertexNormals();
  near(largestGap(turned, valuesOf(mesh, 'normal')), 0, 0.01);
});

test('it falls by its own size alike in any unit and at any frame rate', () => {
  for (const [unit, rate] of [[1, 60], [0.01, 144], [500, 24], [3, 10]]) {
    const mesh = new Mesh(new BoxGeometry(unit, unit, unit)), soft = soften(mesh, { kind: 'jelly', floor: false });
    repeat(rate / 2, () => soft.update(1 / rate));
    // What is shown is one step old.
    near(boundsOf(mesh).max.y / unit, 0.5 - (9.81 * (0.5 - 1 / 60) ** 2) / 2, 0.01, `at ${rate} Hz, the top`);
    soft.dispose();
  }
});

test('with a scale, it falls in true metres onto the floor that is given', () => {
  const mesh = new Mesh(new BoxGeometry(20, 20, 20)), soft = soften(mesh, { kind: 'jelly', scale: 0.01, floor: -40, dampingRatio: 1 });
  run(soft, 11);
  near(boundsOf(mesh).min.y, -10 - (981 * (10 / 60) ** 2) / 2, 0.3);
  run(soft, 60);
  near(boundsOf(mesh).min.y, -40, 0.2);
});

test('ray casts and culling follow a dragged skin, whose bounds they would otherwise keep', async () => {
  const { scene, mesh } = await loadPup(), down = (x) => new Raycaster(new Vector3(x, 9, 0), new Vector3(0, -1, 0));
  scene.updateMatrixWorld();
  const [hit] = down(0).intersectObject(scene), soft = soften(scene, { kind: 'jelly', ...WEIGHTLESS, material: { drag: 8 } });
  assert.ok(soft.grab(hit.point));
  soft.drag(hit.point.clone().setX(3));
  run(soft, 60);
  assert.equal(down(0).intersectObject(scene).length, 0);
  assert.ok(down(3).intersectObject(scene).length > 0);
  const sphere = mesh.boundingSphere.clone().applyMatrix4(mesh.matrixWorld), positions = drawn(mesh);
  repeat(positions.length / 3, (v) => assert.ok(sphere.containsPoint(new Vector3().fromArray(positions, 3 * v))));
  soft.reset();
  near(down(0).intersectObject(scene)[0].distance, hit.distance, 1e-4);
});

test('a poke dents jelly and flesh without knocking them away', async () => {
  for (const kind of ['jelly', 'flesh']) {
    const { scene, mesh } = await loadPup(), before = drawn(mesh), soft = soften(scene, { kind, ...WEIGHTLESS });
    soft.poke(new Vector3(0.14, 0.3, 0), new Vector3(-5, 0, 0));
    run(soft, 4);
    const inwards = drawn(mesh).map((value, i) => (i % 3 ? 0 : before[i] - value));
    assert.ok(Math.max(...inwards) > 0.02, kind);
    if (kind === 'jelly') near(soft.body.motion().velocity[0], -0.25, 0.02);
  }
});

test('pins stay on a moving object between steps, and wind lifts the rest', () => {
  const flag = new Mesh(new PlaneGeometry(2, 2, 8, 8)), random = seeded(7);
  flag.position.y = 5;
  flag.rotation.y = 0.3;
  const soft = soften(flag, { kind: 'cloth', pins: [new Box3(new Vector3(-9, 5.99, -9), new Vector3(9, 9, 9))] });
  const top = valuesOf(flag, 'position').slice(0, 27);
  soft.tune({ wind: [0, 0, 6] });
  repeat(80, () => {
    const seconds = random(0.002, 0.03);
    flag.position.x += seconds;
    flag.rotation.y -= 0.3 * seconds;
    soft.update(seconds);
    near(largestGap(valuesOf(flag, 'position').slice(0, 27), top), 0, 1e-3);
  });
  assert.ok(boundsOf(flag).max.z > 0.8);
});

test("flesh in a held pose is three.js's own skinning and morphing", async () => {
  for (const detached of [false, true]) {
    const [plain, fleshy] = [await loadPup(), await loadPup()];
    const pose = ({ scene, mesh }, seed) => {
      const random = seeded(seed);
      scene.traverse((node) => node.isBone && node.rotation.set(random(-0.4, 0.4), random(-0.4, 0.4), random(-0.4, 0.4)));
      mesh.morphTargetInfluences[0] = random();
    };
    for (const pup of [plain, fleshy]) {
      addMorph(pup.mesh, true);
      scramble(pup.scene, seeded(8), detached);
      scramble(pup.mesh, seeded(9), false);
      pup.mesh.bindMatrix.makeRotationY(0.2);
      if (detached) pup.mesh.bindMode = THREE.DetachedBindMode;
      pose(pup, 10);
    }
    // A lone mesh of a glTF has its bones outside it.
    const soft = soften(detached ? fleshy.scene : fleshy.mesh, { kind: 'flesh', dampingRatio: 1 });
    run(soft, 2);
    near(largestGap(drawn(fleshy.mesh), drawn(plain.mesh)) * soft.scale, 0, 1e-5);
    for (const pup of [plain, fleshy]) pose(pup, 11);
    run(soft, 3);
    assert.ok(largestGap(drawn(fleshy.mesh), drawn(plain.mesh)) * soft.scale > 1e-3);
    run(soft, 90);
    near(largestGap(drawn(fleshy.mesh), drawn(plain.mesh)) * soft.scale, 0, 1e-4);
    soft.dispose();
    assert.deepEqual(drawn(fleshy.mesh), drawn(plain.mesh));
  }
});

/** Each coordinate's gap from plain animation, a little after the pup first lands. */
async function jiggle(options, rate = 60) {
  const [plain, pup] = [await loadPup(), await loadPup()], soft = soften(pup.scene, options);
  const mixers = [plain, pup].map(({ scene, hop }) => new AnimationMixer(scene).clipAction(hop).play().getMixer());
  repeat((2 * rate) / 3, () => {
    for (const mixer of mixers) mixer.update(1 / rate);
    soft.update(1 / rate);
  });
  const expected = drawn(plain.mesh), gaps = drawn(pup.mesh).map((value, i) => value - expected[i]);
  const { bones } = plain.mesh.skeleton, { skinIndex } = plain.mesh.geometry.attributes;
  const largestOn = (name) => Math.max(...gaps.filter((_, i) => name.test(bones[skinIndex.getX(Math.floor(i / 3))].name)).map(Math.abs));
  soft.dispose();
  return { gaps, largestOn };
}

test('flesh and springs move alike at any frame rate, under a mixer', async () => {
  for (const kind of ['flesh', 'springs']) {
    const { gaps, largestOn } = await jiggle({ kind }), largest = largestOn(/./);
    assert.ok(largest > 0.005, `${kind} moves by ${largest}`);
    // At these rates a frame falls on the landing, so that all of them see the same jolt.
    for (const [rate, share] of [[30, 0.3], [75, 0.1], [150, 0.1]])
      near(largestGap((await jiggle({ kind }, rate)).gaps, gaps), 0, share * largest, `${kind} at ${rate} Hz`);
  }
});

test('bones and pins choose what moves, and softness how far', async () => {
  const springs = await jiggle({ kind: 'springs' });
  assert.ok(springs.largestOn(/tail/) > 0.01 && springs.largestOn(/ear/) > 0.01);
  assert.equal(springs.largestOn(/leg|spine|head/), 0);
  assert.equal((await jiggle({ kind: 'springs', bones: ['tail_1'] })).largestOn(/ear/), 0);

  const head = await jiggle({ kind: 'flesh', bones: ['head'] });
  assert.ok(head.largestOn(/head/) > 0.003 && head.largestOn(/leg|tail/) < 1e-6);
  const pinned = await jiggle({ kind: 'flesh', pins: [new Box3(new Vector3(-1, -1, 0), new Vector3(1, 1, 1))] });
  assert.ok(pinned.largestOn(/spine_1/) > 0.003 && pinned.largestOn(/head/) < 1e-6);
  assert.ok((await jiggle({ kind: 'flesh', softness: 0.1 })).largestOn(/head/) < head.largestOn(/head/) / 2);
});

test('springs fall back on the ends of limbs, never drift, and leave the animated pose alone', async () => {
  const { scene, mesh } = await loadPup(), { bones } = mesh.skeleton, before = drawn(mesh);
  for (const bone of bones) bone.name = bone.name.replace(/tail|ear/, 'Forearm');
  const soft = soften(scene, { kind: 'springs', gravity: [0, 0, 0], dampingRatio: 1 });
  assert.equal(bones.filter((bone) => !bone.matrixAutoUpdate).length, 2 * 7);
  run(soft, 1);
  scene.position.x = 0.1;
  run(soft, 3);
  scene.position.x = 0;
  assert.ok(largestGap(drawn(mesh), before) > 0.01);
  assert.ok(bones.every((bone) => bone.quaternion.w === 1));
  run(soft, 200);
  near(largestGap(drawn(mesh), before), 0, 1e-4);
  assert.equal(soft.grab(new Vector3()), false);
});

test("springs start at rest in their first frame's pose and place", async () => {
  const [plain, pup] = [await loadPup(), await loadPup()], soft = soften(pup.scene, { kind: 'springs', gravity: [0, 0, 0] });
  for (const { scene } of [plain, pup]) {
    scene.position.x = 0.1;
    scene.getObjectByName('spine_1').rotation.y = 0.5;
  }
  run(soft, 4);
  near(largestGap(drawn(pup.mesh), drawn(plain.mesh)), 0, 1e-5);
});

test('springs, flesh and a cape combine on one model, and all of it is undone', async () => {
  const { scene, mesh, hop } = await loadPup(), held = core.web_bytes_in_use();
  const cape = Object.assign(new Mesh(new PlaneGeometry(0.3, 0.25, 6, 6).rotateY(Math.PI / 2)), { name: 'cape' });
  scene.getObjectByName('spine_2').add(cape.translateX(0.17));
  const state = () => [drawn(mesh), drawn(cape), mesh.geometry.uuid, cape.geometry.uuid, mesh.skeleton.uuid, mesh.bindMode];
  const before = state(), rest = valuesOf(cape, 'position');
  const softs = [{ kind: 'springs' }, { kind: 'flesh' }, { kind: 'cloth', parts: ['cape'], wind: [6, 0, 0] }].map((options) => soften(scene, options));
  const mixer = new AnimationMixer(scene).clipAction(hop).play().getMixer();
  const frame = () => (mixer.update(1 / 60), softs.forEach((soft) => soft.update(1 / 60)));
  repeat(5, frame);
  const allocations = core.web_allocation_count();
  repeat(30, frame);
  assert.equal(core.web_allocation_count(), allocations);
  near(largestGap(valuesOf(cape, 'position').slice(6, 15), rest.slice(6, 15)), 0, 1e-5, 'the top edge');
  assert.ok(cape.geometry.boundingBox.max.x > 0.08);

  mixer.stopAllAction();
  for (const soft of softs) soft.dispose();
  assert.deepEqual(state(), before);
  assert.equal(core.web_bytes_in_use(), held);
  fails(() => softs[0].update(0), 'state', /disposed/);
});

test('shared geometry is left alone, and a body at rest is not uploaded again', () => {
  const geometry = new BoxGeometry(), [a, b] = [new Mesh(geometry), new Mesh(geometry)], before = drawn(b);
  const soft = soften(a, { kind: 'jelly', dampingRatio: 1 });
  run(soft, 150);
  near(boundsOf(a).min.y, -0.5, 0.005);
  assert.ok(boundsOf(a).max.y < 0.495);
  assert.deepEqual(drawn(b), before);
  const { version } = a.geometry.attributes.position;
  run(soft, 5);
  assert.equal(a.geometry.attributes.position.version, version);

  const snapshot = soft.world.save(), atRest = drawn(a);
  soft.body.teleport([3, 0, 0]);
  run(soft, 150);
  assert.ok(soft.body.asleep && boundsOf(a).min.x > 2);
  soft.world.restore(snapshot);
  run(soft, 1);
  assert.deepEqual(drawn(a), atRest);
});

test('an object that is scaled to nothing for a while comes back whole', async () => {
  const pins = [new Box3(new Vector3(-1, -1, -1), new Vector3(1, 0.1, 1))];
  for (const kind of ['jelly', 'flesh', 'springs']) {
    const { scene, mesh } = await loadPup(), before = drawn(mesh), soft = soften(scene, { kind, pins: kind === 'springs' ? undefined : pins, ...WEIGHTLESS });
    scene.scale.setScalar(0);
    run(soft, 3);
    scene.scale.setScalar(1);
    soft.reset();
    near(largestGap(drawn(mesh), before), 0, 1e-4, kind);
  }
});

test('a refusal says why, and leaves the object as it was', async () => {
  const { scene, mesh } = await loadPup(), box = new Mesh(new BoxGeometry()), { geometry } = mesh, held = core.web_bytes_in_use();
  fails(() => soften(box, { kind: 'flesh' }), 'argument', /no skin/);
  fails(() => soften(box, { kind: 'springs' }), 'argument', /no bones/);
  fails(() => soften(box, { kind: 'putty' }), 'argument', /jelly, balloon/);
  fails(() => soften(new Group(), { kind: 'jelly' }), 'argument', /no size/);
  fails(() => soften({ scene }, { kind: 'jelly' }), 'argument', /Object3D/);
  fails(() => soften(scene, { kind: 'jelly', parts: ['cat'] }), 'not-found', /no part "cat"; its parts are: pup$/);
  fails(() => soften(scene, { kind: 'flesh', bones: ['wing'] }), 'not-found', /spine_1/);
  const spoilt = Object.assign(new Mesh(new BoxGeometry()), { name: 'crate' });
  spoilt.geometry.attributes.position.setY(1, NaN);
  for (const [object, options, message] of [
    [spoilt, { kind: 'jelly' }, /vertex 1 of "crate"/],
    [new THREE.InstancedMesh(box.geometry, undefined, 2), { kind: 'jelly' }, /instanced/],
    [scene, 'jelly', /takes an object/],
    [scene, { kind: 'jelly', bones: ['head'] }, /bones is not for jelly/],
    [scene, { kind: 'jelly', pins: [new Box3()] }, /empty Box3/],
    [scene, { kind: 'jelly', material: { softness: 2 } }, /softness goes beside material/],
    [scene, { kind: 'flesh', springs: { frequency: 2 } }, /springs is not for flesh/],
    [scene, { kind: 'flesh', bones: [mesh] }, /none of those bones/],
    [scene, { kind: 'springs', parts: ['pup'] }, /parts is not for springs/],
  ])
    fails(() => soften(object, options), 'argument', message);
  for (const kind of ['jelly', 'flesh', 'springs']) {
    fails(() => soften(scene, { kind, softness: -1 }), 'argument', /softness/);
    fails(() => soften(scene, { kind, sofness: 1 }), 'argument', /no option "sofness"/);
  }
  assert.equal(mesh.geometry, geometry);
  assert.equal(core.web_bytes_in_use(), held);

  const soft = soften(box, { kind: 'jelly', material: { mass: 3 } });
  fails(() => soften(box, { kind: 'cloth', parts: [box] }), 'argument', /soft already/);
  fails(() => soften(box, { kind: 'cloth' }), 'argument', /soft already/);
  fails(() => soft.poke(new Vector3()), 'argument', /direction must be a Vector3/);
  fails(() => soft.grab([0, 0, 0]), 'argument', /point must be a Vector3/);
  fails(() => soft.update(NaN), 'argument');
  fails(() => soft.tune({ material: { mass: 5 }, wind: [NaN, 0, 0] }), 'argument', /wind/);
  soft.tune({ softness: 2 });
  soft.tune({ material: { friction: 1 } });
  soft.update(1 / 60);
  near(soft.body.motion().mass, 3, 1e-4);
  soft.tune({ material: { mass: undefined, density: 500 } });
  soft.update(1 / 60);
  near(soft.body.motion().mass, 500, 0.1);
});
