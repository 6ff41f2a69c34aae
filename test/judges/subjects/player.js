import { throws } from 'node:assert';
import { MorphAnimMesh } from 'three/addons/misc/MorphAnimMesh.js';
import { flipbook } from '../three-flipbook.js';

export default class {
  create(names, fps, noLoop) {
    this.mesh = new MorphAnimMesh(flipbook(names, 0, fps, noLoop));
  }

  call(method, ...given) {
    this.mesh[method](...given);
  }

  refuse(name) {
    throws(() => this.mesh.playAnimation(name, 1), /undefined in .playAnimation/);
  }

  // Each name's character codes, the duration, and every track's target and keys.
  clips() {
    const target = ({ name }) => this.mesh.morphTargetDictionary[name.slice(name.indexOf('[') + 1, -1)];
    return this.mesh.geometry.animations.flatMap((clip) => [
      ...Buffer.from(clip.name),
      clip.duration,
      ...clip.tracks.flatMap((track) => [target(track), ...track.times, ...track.values]),
    ]);
  }

  weights() {
    return this.mesh.morphTargetInfluences;
  }

  action() {
    return [this.mesh.activeAction?.time ?? 0, this.mesh.activeAction?.timeScale ?? 0];
  }
}
