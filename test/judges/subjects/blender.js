import { MorphBlendMesh } from 'three/addons/misc/MorphBlendMesh.js';
import { flipbook } from '../three-flipbook.js';

export default class {
  create(names) {
    this.mesh = new MorphBlendMesh(flipbook(names));
  }

  call(method, ...given) {
    this.mesh[method](...given);
  }

  mirror(name, mirroredLoop) {
    Object.assign(this.mesh.animationsMap[name] ?? {}, { mirroredLoop });
  }

  weights() {
    return this.mesh.morphTargetInfluences;
  }

  // What each name leads to, in the order of their making.
  animations() {
    return Object.entries(this.mesh.animationsMap).flatMap(([name, { start, end, fps, weight, active, direction }]) => [
      start,
      end,
      fps,
      this.mesh.getAnimationDuration(name),
      this.mesh.getAnimationTime(name),
      weight,
      Number(active),
      direction,
    ]);
  }
}
