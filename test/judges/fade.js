// Usage: node fade.js FROM TO SOURCE BAKED...
// Cross-fades each glTF from one clip to another in three.js, and fails unless what a bake added dies away smoothly.
import assert from 'node:assert/strict';
import { AnimationClip } from 'three';
import { loadModel } from './three-model.js';

const STEP = 1 / 60;
const START = 20;
const LENGTH = 24;
const [from, to, source, ...bakes] = process.argv.slice(2);

// Every vertex at every step. With no `to`, the clip just plays on.
function play({ clips, mixer, poseNow }, to) {
  const action = (name) => mixer.clipAction(AnimationClip.findByName(clips, name));
  mixer.stopAllAction();
  action(from).play();
  return Array.from({ length: START + LENGTH + 3 }, (_, step) => {
    if (to && step === START) action(from).crossFadeTo(action(to).play(), LENGTH * STEP, false);
    mixer.update(STEP);
    return poseNow().flatMap((parts) => parts.flatMap((part) => part.vertices));
  });
}

const longest = (vectors) => vectors.reduce((most, vector) => Math.max(most, vector.length()), 0);
const minus = (a, b) => a.map((vector, index) => vector.clone().sub(b[index]));
const biggestJump = (steps) => Math.max(...steps.slice(1).map((step, index) => longest(minus(step, steps[index]))));

const plain = await loadModel(source);
const [plainRun, plainFade] = [play(plain), play(plain, to)];
for (const path of bakes) {
  const baked = await loadModel(path);
  assert.equal(baked.clips.length, plain.clips.length);
  const added = play(baked, to).map((pose, step) => minus(pose, plainFade[step]));
  const usual = biggestJump(play(baked).map((pose, step) => minus(pose, plainRun[step])));
  const [before, jump, after] = [longest(added[START - 1]), biggestJump(added.slice(START - 1)), longest(added.at(-1))];
  console.log(`${path}: adds ${before}, then ${after}; changes by up to ${jump} a step, and ${usual} with no fade`);
  assert.ok(before > 3 * jump, 'it ends in a jump, or there was nothing to fade');
  assert.ok(jump <= usual + before / LENGTH, 'it pops');
  assert.ok(after < 1e-5 * plain.size, 'something is left');
}
