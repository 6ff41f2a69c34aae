import { Box3, Matrix4, Vector3 } from 'three';
import type { Body } from '../body.js';
import { refuse } from '../checks.js';
import { RestShape, type SkinnedPart, type SkinOptions } from '../rest-shape.js';
import type { Vertices } from '../types.js';
import type { World } from '../world.js';
import { Display } from './display.js';
import type { Driver, Subject } from './driver.js';
import { isWithin, resolve } from './find.js';
import type { Tuning } from './options.js';
import { Palette } from './palette.js';
import type { Part } from './part.js';
import { Poser } from './poser.js';
import { inBodySpace, longestSide, POKE_RADIUS, Simulation } from './simulation.js';

/** In the body's sizes a second. */
const POKE_SPEED = 5;

const toWorld = new Matrix4(), point = new Vector3();

/** Flesh is pinned by making its vertices rigid. */
function softnessOutside(pins: readonly Box3[], { vertices }: Poser): Float32Array {
  const isPinned = (v: number) => pins.some((box) => box.containsPoint(point.fromArray(vertices.positions, 3 * v)));
  return Float32Array.from({ length: vertices.positions.length / 3 }, (_, v) => (isPinned(v) ? 0 : 1));
}

/** Flesh and worn cloth. What is shown is the frame's own pose with the body's offsets added, so it cannot lag. */
export class Follower implements Driver {
  readonly world: World;
  readonly body: Body;
  readonly #subject: Subject;
  readonly #simulation: Simulation;
  readonly #palette: Palette;
  readonly #posers: Poser[] = [];
  readonly #joints: Float32Array[];
  /** For each of the shape's parts. Props have nothing. */
  readonly #streams: Vertices[];
  readonly #displays: Display[];
  readonly #size: number;
  readonly #place = new Vector3();
  readonly #lastPlace = new Vector3();
  readonly #lastPose: Float32Array;
  readonly #stepPose: Float32Array;

  /** `company` is rigid props for flesh, and the wearer for cloth. */
  constructor(subject: Subject, kind: SkinOptions['kind'], parts: readonly Part[], company: readonly Part[]) {
    this.#subject = subject;
    this.#palette = new Palette([...parts, ...company], subject.scale);
    this.#joints = parts.map((part) => this.#palette.viewOf(part));
    this.#lastPose = this.#palette.matrices.slice();
    this.#stepPose = this.#palette.matrices.slice();
    this.#readPose();
    const bounds = new Box3();
    try {
      for (const [p, part] of parts.entries()) {
        this.#posers.push(new Poser(part));
        bounds.union(new Box3().setFromArray(this.#posers[p].pose(this.#joints[p]).positions));
      }
      const pins = kind === 'cloth' ? subject.pins : undefined;
      this.#simulation = new Simulation(this.#makeShape(kind, parts, company), this.#place, { ...subject, pins });
    } catch (error) {
      for (const poser of this.#posers) poser.dispose();
      throw error;
    }
    ({ world: this.world, body: this.body } = this.#simulation);
    this.body.setJoints(this.#palette.matrices);
    this.#size = longestSide(bounds);
    this.#streams = [...this.#posers.map((poser) => poser.vertices), ...(kind === 'flesh' ? company.map(() => ({})) : [])];
    this.#displays = parts.map((part) => new Display(part, kind));
  }

  update(seconds: number): void {
    this.#lastPose.set(this.#palette.matrices);
    this.#lastPlace.copy(this.#place);
    this.#readPose();
    this.#simulation.advance(seconds, this);
    for (let p = 0; p < this.#posers.length; p++) this.#posers[p].pose(this.#joints[p]);
    this.body.addOffsets(this.#streams, this.#simulation.fraction);
    const units = 1 / this.#subject.scale;
    toWorld.makeScale(units, units, units).setPosition(point.copy(this.#place).multiplyScalar(units));
    for (let p = 0; p < this.#displays.length; p++) this.#displays[p].show(this.#posers[p].vertices, toWorld);
  }

  beforeStep(share: number): void {
    const from = this.#lastPose, to = this.#palette.matrices, pose = this.#stepPose;
    for (let i = 0; i < pose.length; i++) pose[i] = from[i] + (to[i] - from[i]) * share;
    this.body.movePins(point.lerpVectors(this.#lastPlace, this.#place, share));
    this.body.setJoints(pose);
  }

  tune(tuning: Tuning): void {
    this.#simulation.tune(tuning);
  }

  reset(): void {
    this.#readPose();
    this.body.reset(this.#place);
    this.body.setJoints(this.#palette.matrices);
  }

  poke(at: Vector3, direction: Vector3, strength: number): void {
    this.body.poke(at, direction.multiplyScalar(POKE_SPEED * this.#size * strength), POKE_RADIUS * this.#size);
  }

  dispose(): void {
    for (const display of this.#displays) display.dispose();
    for (const poser of this.#posers) poser.dispose();
    this.world.dispose();
  }

  #readPose(): void {
    this.#place.setFromMatrixPosition(this.#subject.object.matrixWorld).multiplyScalar(this.#subject.scale);
    this.#palette.read(this.#place);
  }

  #makeShape(kind: SkinOptions['kind'], parts: readonly Part[], company: readonly Part[]): RestShape {
    const { object, scale, bones, pins } = this.#subject, palette = this.#palette;
    const describe = (part: Part): SkinnedPart => ({
      positions: part.rest.positions,
      triangles: part.triangles,
      boneIndices: part.skin?.boneIndices,
      boneWeights: part.skin?.boneWeights,
      firstJoint: palette.firstJoint(part),
    });
    const skin = { kind, restJoints: palette.matrices, ...palette.skeleton(this.#place) };
    if (kind === 'cloth') return RestShape.fromSkin({ ...skin, parts: parts.map(describe), wearer: company.map(describe) });
    const softBones = bones && resolve('bone', bones, object);
    const jointSoftness = softBones && palette.joints.map((joint) => (isWithin(joint, softBones) ? 1 : 0));
    if (jointSoftness && !jointSoftness.includes(1)) refuse('none of those bones moves the skin; meshes are chosen with parts');
    const boxes = pins?.map((box) => inBodySpace(box, scale, this.#place));
    const flesh = parts.map((part, p) => ({ ...describe(part), softness: boxes && softnessOutside(boxes, this.#posers[p]) }));
    return RestShape.fromSkin({ ...skin, parts: [...flesh, ...company.map(describe)], jointSoftness });
  }
}
