// three-vrm: its manager's update, on a body that is moved outside the timed part.
import {
  VRMSpringBoneCollider,
  VRMSpringBoneColliderShapeSphere,
  VRMSpringBoneJoint,
  VRMSpringBoneManager,
} from '@pixiv/three-vrm-springbone';
import { Object3D, Vector3 } from 'three';
import { serve, STEP_SECONDS } from './serve.js';

/** A position, then a quaternion. */
type Place = number[];

interface Scene {
  nodes: { parent: number; place: Place }[]; // The first is the body.
  joints: { node: number; radius: number; stiffness: number; drag: number; gravity: number[] }[];
  spheres: { center: number[]; radius: number }[];
  roots: Place[]; // At the start, and for each step.
}

function put(node: Object3D, place: Place): Object3D {
  node.position.fromArray(place);
  node.quaternion.fromArray(place, 3);
  return node;
}

await serve((scene: Scene) => {
  const nodes = scene.nodes.map(({ place }) => put(new Object3D(), place));
  scene.nodes.forEach(({ parent }, node) => parent >= 0 && nodes[parent].add(nodes[node]));
  const body = put(nodes[0], scene.roots[0]);
  const colliders = scene.spheres.map(
    ({ center, radius }) =>
      new VRMSpringBoneCollider(new VRMSpringBoneColliderShapeSphere({ radius, offset: new Vector3(...center) })),
  );
  body.add(...colliders).updateMatrixWorld();

  const manager = new VRMSpringBoneManager();
  for (const { node, radius, stiffness, drag, gravity } of scene.joints) {
    const pull = new Vector3(...gravity);
    const settings = { hitRadius: radius, stiffness, dragForce: drag, gravityPower: pull.length() };
    const joint = new VRMSpringBoneJoint(nodes[node], nodes[node + 1], { ...settings, gravityDir: pull.normalize() });
    joint.colliderGroups = [{ colliders }];
    manager.addJoint(joint);
  }
  manager.setInitState();

  return {
    prepare: (step) => put(body, scene.roots[step + 1]),
    step: () => manager.update(STEP_SECONDS),
    read: () => nodes.flatMap((node) => body.worldToLocal(node.getWorldPosition(new Vector3())).toArray()),
  };
});
