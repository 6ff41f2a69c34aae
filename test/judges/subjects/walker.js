import { MD2CharacterComplex } from 'three/addons/misc/MD2CharacterComplex.js';
import { Figure } from '../three-flipbook.js';

export default class extends Figure {
  constructor() {
    super(new MD2CharacterComplex());
  }

  // loadParts overwrites the speeds, whether or not it is given any.
  load(scale, skinCount, animations) {
    const { walkSpeed, crouchSpeed } = this.character;
    super.load(scale, skinCount, { animations, walkSpeed, crouchSpeed });
  }

  assign(fields) {
    Object.assign(this.character, fields);
  }

  place(x, y, z) {
    this.character.root.position.set(x, y, z);
  }

  steer(moveForward, moveBackward, moveLeft, moveRight, crouch, jump, attack) {
    this.character.controls = { moveForward, moveBackward, moveLeft, moveRight, crouch, jump, attack };
  }

  time() {
    return [this.character.meshBody.getAnimationTime(this.character.activeAnimation)];
  }

  motion() {
    return [this.character.speed, this.character.bodyOrientation];
  }
}
