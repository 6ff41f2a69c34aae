import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

function findChromium() {
  const found = process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium')).find(existsSync);
  if (!found) throw new Error('There is no chromium on PATH. Install it, or name a browser of its family in CHROMIUM.');
  return found;
}

/** Serves the playground and opens it. Time stands still there but for `frames`, so a slow machine sees the same. */
export async function openPlayground(atEnd, viewport) {
  const script = fileURLToPath(new URL('../dist/playground/serve.js', import.meta.url));
  const server = spawn(process.execPath, [script, '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
  atEnd(() => server.kill());
  const [address] = String(await once(server.stdout, 'data')).match(/http:\S+/);
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-gpu', '--enable-unsafe-swiftshader', '--disable-quic', '--disable-sync'],
  });
  atEnd(() => browser.close());
  const page = await browser.newPage({ viewport }), problems = [];
  page.setDefaultTimeout(120_000);
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('request', (request) => /^(blob|data):/.test(request.url()) || request.url().startsWith(address) || problems.push(request.url()));
  await page.addInitScript(() => {
    let waiting = [], now = 0;
    window.requestAnimationFrame = (callback) => waiting.push(callback);
    window.nextFrame = () => {
      const due = waiting;
      waiting = [];
      now += 100;
      for (const callback of due) callback(now);
    };
  });
  await page.goto(address);
  await page.locator('#name', { hasText: 'pup.glb' }).waitFor();

  /** Runs frames of 0.1 s. Only the last is drawn, as drawing in software is slow. */
  const frames = (count) =>
    page.evaluate(async (count) => {
      const { view } = (await import('/playground/main.js')).current;
      view.draw = () => {};
      for (let i = 1; i < count; i++) window.nextFrame();
      delete view.draw;
      window.nextFrame();
    }, count);

  /** The first mesh's vertices: in the world, and in the window's pixels. */
  const vertices = () =>
    page.evaluate(async () => {
      const { view, model } = (await import('/playground/main.js')).current, { Vector3 } = await import('three');
      const [mesh] = model.meshes, { left, top, width, height } = view.canvas.getBoundingClientRect();
      return Array.from({ length: mesh.geometry.attributes.position.count }, (_, v) => {
        const point = mesh.localToWorld(mesh.getVertexPosition(v, new Vector3())), { x, y } = point.clone().project(view.camera);
        return { world: point.toArray(), x: left + (width * (1 + x)) / 2, y: top + (height * (1 - y)) / 2 };
      });
    });

  const choose = (kind) => page.locator(`[value=${kind}]`).evaluate((input) => input.click());
  return { page, address, problems, frames, vertices, choose };
}
