// A glTF or MD2 file as three.js poses it. Where three.js departs from the specification, this follows the
// specification and says so.
import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { AnimationMixer, Box3, LoopOnce, Mesh, Quaternion, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { MD2Loader } from 'three/addons/loaders/MD2Loader.js';

// GLTFLoader expects a browser. Textures play no part in a pose, and buffers come from the disk.
globalThis.self = globalThis;

export function loaderBeside(path) {
  return new GLTFLoader().register((parser) => {
    parser.loadBuffer = async (index) => {
      const { uri } = parser.json.buffers[index];
      if (uri === undefined) return parser.extensions.KHR_binary_glTF.body;
      const bytes = uri.startsWith('data:')
        ? Buffer.from(uri.slice(uri.indexOf(',') + 1), 'base64')
        : await readFile(resolve(dirname(path), decodeURIComponent(uri)));
      return new Uint8Array(bytes).buffer;
    };
    // Nodes that share a mesh have their own weights. three.js gives its primitives' copies the same names, and then
    // binds every track to the first; without names it goes by their ids. It also forgets the weights of lines.
    const createNodeMesh = (index) =>
      parser.createNodeMesh(index)?.then((mesh) => {
        for (const primitive of mesh.children) primitive.name = '';
        const node = parser.json.nodes[index];
        const weights = node.weights ?? parser.json.meshes[node.mesh].weights;
        mesh.traverse((object) => {
          object.updateMorphTargets?.();
          Object.assign(object.morphTargetInfluences ?? [], weights);
        });
        return mesh;
      });
    return { name: 'no_textures', loadTexture: async () => null, createNodeMesh };
  });
}

// The specification's rotations have unit length. three.js takes quantized keys as they are, which scales the mesh.
function normaliseRotationKeys(clip) {
  const rotation = new Quaternion();
  for (const track of clip.tracks) {
    const cubic = track.createInterpolant.isInterpolantFactoryMethodGLTFCubicSpline;
    if (track.ValueTypeName !== 'quaternion' || cubic) continue;
    for (let at = 0; at < track.values.length; at += 4) {
      rotation.fromArray(track.values, at).normalize().toArray(track.values, at);
    }
  }
}

function isInside(object, root) {
  return object === root || (object !== null && isInside(object.parent, root));
}

function facesOf(object) {
  const { index, attributes } = object.geometry;
  const count = (index ?? attributes.position).count;
  const at = (i) => (index ? index.getX(i % count) : i % count);
  const group = (length, size, step) =>
    Array.from({ length }, (_, face) => Array.from({ length: size }, (_, corner) => at(face * step + corner)));
  if (object.isPoints) return group(count, 1, 1);
  if (object.isLineSegments) return group(Math.floor(count / 2), 2, 2);
  if (object.isLine) return group(object.isLineLoop ? count : count - 1, 2, 1);
  return group(Math.floor(count / 3), 3, 3);
}

// The vertices that an object's faces use, and the faces as indices into those.
function indexPrimitive(object, everyVertex) {
  const faces = facesOf(object);
  if (everyVertex) return { object, used: [...Array(object.geometry.attributes.position.count).keys()], faces };
  const used = [...new Set(faces.flat())].sort((a, b) => a - b);
  const numbers = new Map(used.map((vertex, number) => [vertex, number]));
  return { object, used, faces: faces.map((face) => face.map((vertex) => numbers.get(vertex))) };
}

function posePrimitive({ object, used, faces }) {
  const vertices = used.map((vertex) => {
    const point = new Vector3();
    if (object.isMesh) object.getVertexPosition(vertex, point);
    else Mesh.prototype.getVertexPosition.call(object, vertex, point);
    return point.applyMatrix4(object.matrixWorld);
  });
  const mirrored = object.isMesh && !object.isSkinnedMesh && object.matrixWorld.determinant() < 0;
  return { vertices, faces: mirrored ? faces.map((face) => [...face].reverse()) : faces };
}

async function parseGltf(bytes, path) {
  const gltf = await loaderBeside(path).parseAsync(bytes, '');
  gltf.animations.forEach(normaliseRotationKeys);
  return { scene: gltf.scene, nodes: await gltf.parser.getDependencies('node'), clips: gltf.animations };
}

function parseMd2(bytes) {
  const mesh = new Mesh(new MD2Loader().parse(bytes));
  return { scene: mesh, nodes: [mesh], clips: mesh.geometry.animations };
}

// Gives `clips`, and `pose(clip, time)`: for each shown mesh node in the file's order, the world positions of the
// vertices that its faces use, and those faces. A null clip is the rest pose. With `everyVertex` the unused vertices
// are given too, and with `once` a clip holds its last pose where it would loop. `poseNow()` is for a caller
// that drives the `mixer` itself.
export async function loadModel(path, { everyVertex = false, once = false } = {}) {
  const bytes = new Uint8Array(await readFile(path)).buffer;
  const { scene, nodes, clips } = path.endsWith('.md2') ? parseMd2(bytes) : await parseGltf(bytes, path);
  const isNode = new Set(nodes);
  const draws = (object) => object.geometry !== undefined;
  const primitivesOf = (node) =>
    draws(node) ? [node] : node.children.filter((child) => !isNode.has(child)).flatMap(primitivesOf);
  const shown = nodes
    .filter((node) => isInside(node, scene))
    .map((node) => primitivesOf(node).map((object) => indexPrimitive(object, everyVertex)))
    .filter((primitives) => primitives.length > 0);
  const mixer = new AnimationMixer(scene);

  function poseNow() {
    scene.updateMatrixWorld(true);
    return shown.map((primitives) => primitives.map(posePrimitive));
  }

  function pose(clip, time) {
    mixer.stopAllAction();
    if (clip !== null) {
      // Looping a clip of no length gives NaN in three.js. Played once, it holds its pose as the specification says.
      const action = mixer.clipAction(clip);
      if (once || clip.duration === 0) action.setLoop(LoopOnce, 1).clampWhenFinished = true;
      action.play();
      mixer.setTime(time);
    }
    return poseNow();
  }

  const rest = new Box3().setFromPoints(pose(null, 0).flatMap((parts) => parts.flatMap((part) => part.vertices)));
  return { clips, mixer, pose, poseNow, size: Math.max(...rest.getSize(new Vector3())) };
}
