// A forest of plain nodes and gyroscopes, named by the order they were added in. A parent of -1 is none.
import { Object3D } from 'three';
import { Gyroscope } from 'three/addons/misc/Gyroscope.js';

export default class Graph {
  nodes = [];

  create(isGyroscope) {
    this.nodes.push(isGyroscope ? new Gyroscope() : new Object3D());
  }

  place(node, position, rotation, scale) {
    this.nodes[node].position.fromArray(position);
    this.nodes[node].quaternion.fromArray(rotation).normalize();
    this.nodes[node].scale.fromArray(scale);
  }

  add(node, parent) {
    if (parent < 0) this.nodes[node].removeFromParent();
    else this.nodes[parent].add(this.nodes[node]);
  }

  attach(node, parent) {
    (this.nodes[parent] ?? new Object3D()).attach(this.nodes[node]);
    if (parent < 0) this.nodes[node].removeFromParent();
  }

  // Where `attach` meets shear, which it does not support, it leaves a quaternion that is not a rotation.
  normalize(node) {
    this.nodes[node].quaternion.normalize();
  }

  update() {
    for (const node of this.nodes) if (!node.parent) node.updateMatrixWorld();
  }

  worlds() {
    return this.nodes.flatMap((node) => node.matrixWorld.elements);
  }
}
