// Flip-book geometry and characters in three.js, with no browser.
import { readFileSync } from 'node:fs';
import { AnimationClip, BufferGeometry, Float32BufferAttribute, Texture, TextureLoader } from 'three';
import { MD2Loader } from 'three/addons/loaders/MD2Loader.js';

// MorphBlendMesh warns of each unknown name that it is asked to play.
console.warn = () => {};

// One point at that height, with a morph target for each name, and clips made as MD2Loader makes them.
export function flipbook(names, height = 0, fps = 10, noLoop = false) {
  const point = (name) => Object.assign(new Float32BufferAttribute([0, height, 0], 3), { name });
  const geometry = new BufferGeometry().setAttribute('position', point(''));
  const targets = names.map(point);
  geometry.morphAttributes.position = targets;
  geometry.animations = AnimationClip.CreateClipsFromMorphTargetSequences(targets, fps, noLoop);
  return geometry;
}

const files = new Map();

function md2(path) {
  if (!files.has(path)) files.set(path, new MD2Loader().parse(new Uint8Array(readFileSync(path)).buffer));
  return files.get(path);
}

// What the two character classes have in common. Parts and skins go by number: the body's skins, then the weapons'.
export class Figure {
  geometries = [];

  constructor(character) {
    this.character = character;
  }

  addFile(path) {
    this.geometries.push(md2(path));
  }

  addPart(names, height) {
    this.geometries.push(flipbook(names, height));
  }

  load(scale, skinCount, config = {}) {
    MD2Loader.prototype.load = (url, done) => done(this.geometries[url]);
    TextureLoader.prototype.load = () => new Texture();
    const skins = Array.from({ length: skinCount }, (_, index) => index);
    const weapons = this.geometries.slice(1).map((_, index) => [index + 1, skinCount + index]);
    this.character.scale = scale;
    this.character.loadParts({ baseUrl: '', body: 0, skins, weapons, ...config });
  }

  call(method, ...given) {
    this.character[method](...given);
  }

  weights() {
    return this.character.root.children.flatMap((part) => part.morphTargetInfluences);
  }

  transforms() {
    const { root } = this.character;
    return [root, ...root.children].flatMap((node) => [...node.position, ...node.quaternion, ...node.scale]);
  }

  looks() {
    return this.character.root.children.flatMap(({ visible, material }) => [
      Number(visible),
      Number(material.wireframe),
      ...material.color,
      material.map?.name ?? -1,
    ]);
  }

  activeWeapon() {
    return [this.character.weapons.indexOf(this.character.meshWeapon)];
  }
}
