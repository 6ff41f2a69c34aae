// three.js: a mixer for each skeleton, then every world matrix.
import { AnimationClip, AnimationMixer, Bone, Group, QuaternionKeyframeTrack, VectorKeyframeTrack } from 'three';
import { serve, STEP_SECONDS } from './serve.js';

interface Scene {
  parents: number[]; // The root's is negative.
  times: number[];
  clips: { positions: number[][]; rotations: number[][] }[];
  startTimes: number[];
  skeletonsToRead: number;
}

const nameOf = (joint: number) => `Joint${joint}`;

function makeClip({ positions, rotations }: Scene['clips'][number], times: number[]): AnimationClip {
  const tracks = positions.flatMap((keys, joint) => [
    new VectorKeyframeTrack(`${nameOf(joint)}.position`, times, keys),
    new QuaternionKeyframeTrack(`${nameOf(joint)}.quaternion`, times, rotations[joint]),
  ]);
  return new AnimationClip(undefined, -1, tracks);
}

await serve((scene: Scene) => {
  const clips = scene.clips.map((clip) => makeClip(clip, scene.times));
  const skeletons = scene.startTimes.map((time) => {
    const root = new Group();
    const bones = scene.parents.map((_, joint) => Object.assign(new Bone(), { name: nameOf(joint) }));
    scene.parents.forEach((parent, joint) => (parent < 0 ? root : bones[parent]).add(bones[joint]));
    const mixer = new AnimationMixer(root);
    for (const clip of clips) Object.assign(mixer.clipAction(clip), { time, weight: 1 / clips.length }).play();
    return { root, bones, mixer };
  });
  return {
    step() {
      for (const { root, mixer } of skeletons) {
        mixer.update(STEP_SECONDS);
        root.updateMatrixWorld();
      }
    },
    read: () =>
      skeletons.slice(0, scene.skeletonsToRead).flatMap(({ bones }) => bones.flatMap((b) => b.matrixWorld.elements)),
  };
});
