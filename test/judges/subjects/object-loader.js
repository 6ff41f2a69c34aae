// Reads a file with ObjectLoader, and steps through its objects, parents first.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { DoubleSide, ObjectLoader } from 'three';

const UUID = /^[\da-f]{8}-[\da-f]{4}-[1-8][\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/;

console.warn = (...words) => assert.fail(words.join(' '));

export default class Loaded {
  objects = [];

  async load(path) {
    this.json = JSON.parse(await readFile(path, 'utf8'));
    new ObjectLoader().parse(this.json).traverse((object) => this.objects.push(object));
    const uuids = [...this.objects, ...this.json.geometries, ...this.json.materials].map(({ uuid }) => uuid);
    for (const uuid of uuids) assert.match(uuid, UUID);
    assert.equal(new Set(uuids).size, uuids.length);
  }

  counts() {
    return [this.objects.length, this.json.geometries.length, this.json.materials.length];
  }

  next(type) {
    this.object = this.objects.shift();
    assert.equal(this.object.type, type);
  }

  name() {
    return [...Buffer.from(this.object.name)];
  }

  node() {
    const { position, quaternion, scale, visible, children } = this.object;
    return [...position, ...quaternion, ...scale, Number(visible), children.length];
  }

  choose(attribute) {
    const { geometry } = this.object;
    this.attribute = attribute === 'index' ? geometry.index : geometry.getAttribute(attribute);
  }

  values() {
    return this.attribute.array;
  }

  // Each of `expected`'s properties. A colour is given as CSS's hex digits.
  material(expected) {
    const { material } = this.object;
    const seen = { ...material, doubleSided: material.side === DoubleSide, alphaTest: material.alphaTest };
    for (const [key, value] of Object.entries(expected))
      assert.equal(seen[key].isColor ? seen[key].getHexString() : seen[key], value, key);
  }
}
