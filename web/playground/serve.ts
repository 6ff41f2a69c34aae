// Serves the playground on this machine alone. Usage: serve.js [PORT], where 0 picks a free one.
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';

const WEB = new URL('../../', import.meta.url);
const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.glb': 'model/gltf-binary',
  '.wasm': 'application/wasm',
};
const FROM_THREE = [
  'build/three.module.js',
  'build/three.core.js',
  'examples/jsm/controls/OrbitControls.js',
  'examples/jsm/environments/RoomEnvironment.js',
  'examples/jsm/libs/draco/gltf/draco_decoder.wasm',
  'examples/jsm/libs/draco/gltf/draco_wasm_wrapper.js',
  'examples/jsm/libs/meshopt_decoder.module.js',
  'examples/jsm/loaders/DRACOLoader.js',
  'examples/jsm/loaders/GLTFLoader.js',
  'examples/jsm/utils/BufferGeometryUtils.js',
];

/** Every address that is answered, with its file. No path is ever made from a request. */
const files = new Map([
  ['/', 'playground/index.html'],
  ['/style.css', 'playground/style.css'],
  ['/pup.glb', '../samples/scenes/pup.glb'],
]);
for (const file of FROM_THREE) files.set(`/three/${file}`, `node_modules/three/${file}`);
for (const folder of ['src', 'src/three', 'playground'])
  for (const name of readdirSync(new URL(`dist/${folder}`, WEB)))
    if (name.endsWith('.js') && name !== 'serve.js') files.set(`/${folder}/${name}`, `dist/${folder}/${name}`);

function fail(message: string): never {
  console.error(`error: ${message}`);
  process.exit(1);
}

const server = createServer((request, response) => {
  const file = files.get((request.url ?? '').split('?')[0]);
  try {
    if (!file) return void response.writeHead(404).end('Not found\n');
    const content = readFileSync(new URL(file, WEB));
    response.writeHead(200, { 'Content-Type': TYPES[extname(file)], 'Cache-Control': 'no-cache' }).end(content);
  } catch {
    response.writeHead(503).end('Not built\n'); // As it is for a moment during a rebuild.
  }
});

const given = process.argv[2] ?? '8642';
if (!/^\d+$/.test(given) || Number(given) > 65535) fail(`the port is "${given}"; expected a number up to 65535`);
server.on('error', (error) => fail(`${error.message}. For another port: npm --prefix web run playground -- PORT`));
server.listen(Number(given), '127.0.0.1', () => {
  console.log(`The playground is at http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
});
