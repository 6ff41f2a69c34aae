import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { openPlayground } from './browser.js';

const PUP = readFileSync(new URL('../../samples/scenes/pup.glb', import.meta.url));
const SCREENSHOT = fileURLToPath(new URL('../../build/playground.png', import.meta.url));

const distance = (a, b) => Math.hypot(...a.world.map((value, c) => value - b.world[c]));
const largestMove = (before, after) => Math.max(...before.map((vertex, v) => distance(vertex, after[v])));

/** How far the distances between vertices have changed, which a rigid move would not do. */
function deformation(before, after) {
  const partner = (v) => (v * 37 + 11) % before.length;
  return Math.max(...before.map((_, v) => Math.abs(distance(before[v], before[partner(v)]) - distance(after[v], after[partner(v)]))));
}

/** Whether the renderer paints the pup's orange fur within a few pixels of that place in the window. */
function showsFur(page, place) {
  return page.evaluate(async ({ x, y }) => {
    const { view } = (await import('/playground/main.js')).current, { left, top } = view.canvas.getBoundingClientRect();
    const patch = new OffscreenCanvas(16, 16).getContext('2d');
    view.draw();
    patch.drawImage(view.canvas, left - x + 8, top - y + 8);
    const { data } = patch.getImageData(0, 0, 16, 16);
    return data.some((red, i) => i % 4 === 0 && red > 150 && red > data[i + 2] + 60);
  }, place);
}

test('the playground', async (t) => {
  const cleanups = [];
  t.after(async () => {
    for (const cleanup of cleanups.reverse()) await cleanup();
  });
  const { page, address, problems, frames, vertices, choose } = await openPlayground((cleanup) => cleanups.push(cleanup), { width: 760, height: 560 });
  const pick = (name, buffer) => page.setInputFiles('#file', { name, buffer, mimeType: 'model/gltf-binary' });
  const told = (text) => page.locator('#message', { hasText: text }).waitFor();
  const onBack = (list) => list.reduce((best, vertex) => (distance(vertex, { world: [0, 0.5, -0.1] }) < distance(best, { world: [0, 0.5, -0.1] }) ? vertex : best));

  await t.test('takes a dropped GLB, and shows its name as text', async () => {
    await page.evaluate((bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], '<b>dog</b>.glb'));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    }, [...PUP]);
    await page.locator('#name', { hasText: '<b>dog</b>.glb' }).waitFor();
    assert.equal(await page.locator('#name b').count(), 0);
  });

  await t.test('deforms jelly that is dragged, and draws it there', async () => {
    await frames(25);
    const before = await vertices(), from = onBack(before), to = { x: from.x - 40, y: from.y - 170 };
    assert.ok(await showsFur(page, from));
    assert.ok(!(await showsFur(page, to)));
    await page.mouse.move(from.x, from.y + 4);
    await page.mouse.down();
    await page.mouse.move(to.x, to.y);
    await frames(8);
    const after = await vertices(), held = after[before.indexOf(from)];
    await page.screenshot({ path: SCREENSHOT });
    assert.ok(Math.hypot(held.x - to.x, held.y - to.y) < 25, `it is held at ${held.x}, ${held.y}`);
    assert.ok(deformation(before, after) > 0.03, `it deforms by ${deformation(before, after)}`);
    assert.ok(await showsFur(page, to));
    await page.mouse.up();
  });

  await t.test('plays a clip under flesh, pokes with a click, and tunes with a slider', async () => {
    await choose('flesh');
    await frames(1);
    const hopping = await vertices();
    await frames(2);
    assert.ok(largestMove(hopping, await vertices()) > 0.1);
    await page.selectOption('#clip', 'None', { force: true });
    const dent = async (softness) => {
      await page.locator('#softness').fill(softness, { force: true });
      await frames(20);
      const before = await vertices(), { x, y } = onBack(before);
      await page.mouse.click(x, y + 4);
      await frames(1);
      return largestMove(before, await vertices());
    };
    const [firm, soft] = [await dent('-2'), await dent('2')];
    assert.ok(soft > 0.02 && soft > 2 * firm, `it dents by ${firm} and ${soft}`);
  });

  await t.test('runs every other kind', async () => {
    for (const kind of ['balloon', 'cloth', 'springs']) {
      await choose(kind);
      const before = await vertices();
      await frames(4);
      assert.ok(deformation(before, await vertices()) > 0.002, kind);
    }
  });

  await t.test('says what is wrong with a bad file, and keeps its model', async () => {
    await pick('<i>notes</i>.glb', Buffer.from('hello'));
    await told('Cannot open <i>notes</i>.glb: it is not a GLB file');
    await pick('cut.glb', PUP.subarray(0, PUP.length / 2));
    await told('Cannot open cut.glb: it is cut short');
    await pick('garbled.gltf', Buffer.from('{ "asset": '));
    await told('Cannot open garbled.gltf: it is damaged');
    await pick('empty.gltf', Buffer.from('{ "asset": { "version": "2.0" } }'));
    await told('it has no triangles');
    const split = {
      asset: { version: '2.0' },
      scenes: [{ nodes: [0] }],
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
      accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
      bufferViews: [{ buffer: 0, byteLength: 36 }],
      buffers: [{ uri: 'split.bin', byteLength: 36 }],
    };
    await pick('split.gltf', Buffer.from(JSON.stringify(split)));
    await told('it needs another file, "split.bin"');
    await pick('ktx.gltf', Buffer.from(JSON.stringify({
      ...split,
      buffers: [{ uri: `data:;base64,${'A'.repeat(48)}`, byteLength: 36 }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
      materials: [{ emissiveTexture: { index: 0 } }],
      textures: [{ extensions: { KHR_texture_basisu: { source: 0 } } }],
      extensionsUsed: ['KHR_texture_basisu'],
      extensionsRequired: ['KHR_texture_basisu'],
    })));
    await told('its textures are KTX2');
    assert.equal(await page.textContent('#name'), '<b>dog</b>.glb');
  });

  await t.test('meets no error, and asks nothing of any other server', () => assert.deepEqual(problems, []));

  await t.test('serves only its own files', async () => {
    for (const path of ['package.json', 'playground/serve.js', 'three/package.json', 'src/index.d.ts'])
      assert.equal((await page.request.get(address + path)).status(), 404, path);
  });
});
