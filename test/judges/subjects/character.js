import { MD2Character } from 'three/addons/misc/MD2Character.js';
import { Figure } from '../three-flipbook.js';

export default class extends Figure {
  constructor() {
    super(new MD2Character());
  }

  time() {
    return [this.character.meshBody.activeAction?.time ?? 0];
  }
}
