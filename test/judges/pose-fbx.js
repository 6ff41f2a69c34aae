// Usage: node pose-fbx.js TIMES MODEL...
// Writes MODEL.N.obj: the vertices of an FBX as three.js poses its first clip at the Nth of the comma-separated times.
import { readFileSync, writeFileSync } from 'node:fs';
import { AnimationMixer, Texture, TextureLoader, Vector3 } from 'three';
import { FBXLoader } from 'three/addons/loaders/FBXLoader.js';

// FBXLoader expects a browser. Textures play no part in a pose.
globalThis.window = globalThis;
TextureLoader.prototype.load = () => new Texture();
console.warn = () => {};

const [times, ...paths] = process.argv.slice(2);

for (const path of paths) {
  const scene = new FBXLoader().parse(new Uint8Array(readFileSync(path)).buffer, '');
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(scene.animations[0]).play();
  times.split(',').forEach((time, index) => {
    mixer.setTime(Number(time));
    scene.updateMatrixWorld(true);
    const lines = ['# Posed by three.js'];
    scene.traverse((object) => {
      for (let vertex = 0; object.isMesh && vertex < object.geometry.attributes.position.count; vertex++) {
        const point = object.getVertexPosition(vertex, new Vector3()).applyMatrix4(object.matrixWorld);
        lines.push(`v ${point.toArray().join(' ')}`);
      }
    });
    writeFileSync(`${path}.${index}.obj`, `${lines.join('\n')}\n`);
  });
}
