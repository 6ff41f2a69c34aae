// Usage: compare-springs.js MOTION.json...
// Each file names a VRM and lists, for each step of 1/60 s, the nodes that were moved and the rotations that limber's
// springs gave. This makes the same moves under three-vrm, and fails unless every joint agrees.
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { VRMSpringBoneLoaderPlugin } from '@pixiv/three-vrm-springbone';
import { MathUtils, Quaternion } from 'three';
import { loaderBeside } from './three-model.js';

const MOST_DEGREES = 1;
const LEAST_SWING_DEGREES = 20;

// three-vrm passes over an extended collider that does not state its version, as some of the sample files' do not.
function stateVersions({ json }) {
  for (const collider of json.extensions.VRMC_springBone?.colliders ?? []) {
    const extended = collider.extensions?.VRMC_springBone_extended_collider;
    if (extended) extended.specVersion ??= '1.0';
  }
  return { name: 'VRMC_vrm' }; // GLTFLoader warns unless a plugin has this name.
}

async function loadVrm(path) {
  const loader = loaderBeside(path)
    .register(stateVersions)
    .register((parser) => new VRMSpringBoneLoaderPlugin(parser));
  const gltf = await loader.parseAsync(new Uint8Array(await readFile(path)).buffer, '');
  const nodes = await gltf.parser.getDependencies('node');
  return { scene: gltf.scene, nodes, springs: gltf.userData.vrmSpringBoneManager };
}

// The list that this returns keeps count of the touches on each collider.
function countContacts(colliders) {
  const counts = colliders.map(() => 0);
  colliders.forEach(({ shape }, index) => {
    const calculate = shape.calculateCollision.bind(shape);
    shape.calculateCollision = (...parts) => {
      const distance = calculate(...parts);
      if (distance < 0) counts[index]++;
      return distance;
    };
  });
  return counts;
}

// The specification holds a tail at its bone's length. three-vrm's manager measures that from a joint that it has just
// moved to a child that it has not, so its bones change length as they swing. Stepping its joints one by one, parents
// first as they were loaded, with fresh matrices, gives them their true length.
function step(scene, joints) {
  for (const joint of joints) {
    scene.updateWorldMatrix(false, true);
    joint.update(1 / 60);
  }
}

const degreesBetween = (a, b) => MathUtils.radToDeg(a.clone().normalize().angleTo(b.clone().normalize()));

async function compare({ model, steps }) {
  const { scene, nodes, springs } = await loadVrm(model);
  const joints = [...springs.joints];
  const rests = joints.map(({ bone }) => bone.quaternion.clone());
  const contacts = countContacts(springs.colliders);
  let worst = 0;
  let swing = 0;
  for (const { moves, rotations } of steps) {
    for (const [index, ...numbers] of moves) {
      const node = index < 0 ? scene : nodes[index];
      node.position.fromArray(numbers, 0);
      node.quaternion.fromArray(numbers, 3);
    }
    step(scene, joints);
    joints.forEach(({ bone }, j) => {
      const ours = new Quaternion().fromArray(rotations[nodes.indexOf(bone)]);
      worst = Math.max(worst, degreesBetween(ours, bone.quaternion));
      swing = Math.max(swing, degreesBetween(rests[j], bone.quaternion));
    });
  }
  console.log(
    `${basename(model)}: ${joints.length} joints within ${worst.toFixed(4)}°, swinging ${swing.toFixed(0)}°,`,
    `contacts by collider [${contacts}]`,
  );
  const meetsColliders = contacts.length === 0 || contacts.some((count) => count >= 10);
  return worst <= MOST_DEGREES && swing >= LEAST_SWING_DEGREES && meetsColliders;
}

for (const path of process.argv.slice(2)) {
  if (!(await compare(JSON.parse(await readFile(path, 'utf8'))))) process.exitCode = 1;
}
