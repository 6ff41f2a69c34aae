// three.js's AnimationMixer, on a glTF file or on nodes and clips that a test makes. Where limber departs from it
// (docs/mixer.md), this does too and says so.
import { readFile } from 'node:fs/promises';
import * as three from 'three';
import { loaderBeside } from '../three-model.js';

const LOOPS = [three.LoopRepeat, three.LoopOnce, three.LoopPingPong];
const INTERPOLATIONS = [three.InterpolateLinear, three.InterpolateDiscrete];
const CHANNELS = ['position', 'quaternion', 'scale', 'morphTargetInfluences'];
const TYPES = ['Vector', 'Quaternion', 'Vector', 'Number'];
const ENDLESS = 0xffffffff;
const files = new Map();

async function loadFile(path) {
  const gltf = await loaderBeside(path).parseAsync(new Uint8Array(await readFile(path)).buffer, '');
  const nodes = await gltf.parser.getDependencies('node');
  const morphed = (node) =>
    [node, ...node.children.filter((child) => !nodes.includes(child))].find((part) => part.morphTargetInfluences);
  return { root: gltf.scene, clips: gltf.animations, nodes, morphed: nodes.map(morphed).filter(Boolean) };
}

// A ping-pong that finishes stays where its last round ended. three.js shows it as if one more round had been played.
function holdPingPongAtItsEnd(action) {
  const updateTime = action._updateTime;
  action._updateTime = (step) => {
    const round = action._loopCount < 0 && step > 0 ? 0 : action._loopCount;
    const shown = updateTime.call(action, step);
    if (step === 0 || action.loop !== three.LoopPingPong || (action.enabled && !action.paused)) return shown;
    action._loopCount = Math.max(round, action.repetitions - 1);
    return action._loopCount & 1 ? action.getClip().duration - action.time : action.time;
  };
}

export default class Mixer {
  root = new three.Object3D();
  nodes = [];
  morphed = [];
  clips = [];
  actions = [];

  async load(path) {
    if (!files.has(path)) files.set(path, await loadFile(path));
    const file = files.get(path);
    file.player?.mixer.stopAllAction();
    file.player = this;
    Object.assign(this, { root: file.root, nodes: file.nodes, morphed: file.morphed, clips: file.clips });
  }

  addNode(transform, weights) {
    const node = new three.Object3D();
    node.name = `node${this.nodes.length}`;
    node.position.fromArray(transform);
    node.quaternion.fromArray(transform, 3);
    node.scale.fromArray(transform, 7);
    node.geometry = { morphAttributes: {} };
    node.morphTargetDictionary = {};
    node.morphTargetInfluences = weights;
    this.root.add(node);
    this.nodes.push(node);
    this.morphed.push(node);
  }

  addClip(duration) {
    this.clips.push(new three.AnimationClip('', duration, []));
  }

  // A track of several weights becomes a track for each, since three.js blends only tracks of the same name.
  addTrack(node, channel, interpolation, firstWeight, times, values) {
    const Track = three[`${TYPES[channel]}KeyframeTrack`];
    const name = `node${node}.${CHANNELS[channel]}`;
    const add = (suffix, keys) =>
      this.clips.at(-1).tracks.push(new Track(name + suffix, times, keys, INTERPOLATIONS[interpolation]));
    if (Track !== three.NumberKeyframeTrack) return add('', values);
    const width = values.length / times.length;
    for (let weight = 0; weight < width; weight++) {
      add(`[${firstWeight + weight}]`, values.filter((_, at) => at % width === weight));
    }
  }

  create() {
    this.mixer = new three.AnimationMixer(this.root);
    const note = (kind, action, count) => this.raised.push(kind, this.actions.indexOf(action), count);
    this.mixer.addEventListener('loop', ({ action, loopDelta }) => note(0, action, loopDelta));
    this.mixer.addEventListener('finished', ({ action, direction }) => note(1, action, direction));
  }

  #add(slot, clip) {
    this.actions[slot] = this.mixer.clipAction(clip);
    holdPingPongAtItsEnd(this.actions[slot]);
  }

  add(slot, clip) {
    const { name, duration, tracks } = this.clips[clip];
    this.#add(slot, new three.AnimationClip(name, duration, tracks));
  }

  // A channel that the reference lacks is measured from the clip itself. three.js would add its whole value.
  addAdditive(slot, clip, reference, time) {
    const { tracks } = this.clips[reference];
    const lacking = this.clips[clip].tracks.filter(({ name }) => !tracks.some((track) => track.name === name));
    const whole = new three.AnimationClip('', -1, [...tracks, ...lacking]);
    this.#add(slot, three.AnimationUtils.makeClipAdditive(this.clips[clip].clone(), time, whole, 1));
  }

  remove(slot) {
    this.mixer.uncacheAction(this.actions[slot].getClip());
  }

  set(slot, time, timeScale, weight, loop, repetitions, paused, enabled, hold) {
    const action = this.actions[slot].setLoop(LOOPS[loop], repetitions === ENDLESS ? Infinity : repetitions);
    Object.assign(action, { time, timeScale, weight, paused: !!paused, enabled: !!enabled, clampWhenFinished: !!hold });
  }

  act(slot, method, ...given) {
    this.actions[slot][method](...given);
  }

  actWith(slot, method, other, ...given) {
    this.actions[slot][method](this.actions[other], ...given);
  }

  stopAll() {
    this.mixer.stopAllAction();
  }

  setTimeScale(scale) {
    this.mixer.timeScale = scale;
  }

  update(seconds) {
    this.raised = [];
    this.mixer.update(seconds);
  }

  transforms(ours) {
    return this.nodes.flatMap(({ position, quaternion, scale }, index) => {
      const sign = quaternion.dot(new three.Quaternion().fromArray(ours, 10 * index + 3)) < 0 ? -1 : 1;
      return [...position, ...quaternion.toArray().map((value) => sign * value), ...scale];
    });
  }

  weights() {
    return this.morphed.flatMap((part) => part.morphTargetInfluences);
  }

  states() {
    const stateOf = (action) =>
      [action.time, action.timeScale, action.weight, action.getEffectiveWeight(), action.getEffectiveTimeScale()]
        .concat([action.paused, action.enabled, action.isScheduled()].map(Number));
    return [this.mixer.time, ...this.actions.flatMap(stateOf)];
  }

  events() {
    return this.raised;
  }
}
