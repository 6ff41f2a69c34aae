// The packed tarball, as a stranger meets it: installed outside the checkout, with the manual's own code.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import encoded from '../dist/src/wasm.js';

const WEB = fileURLToPath(new URL('..', import.meta.url));

test('the module has the size that the manual gives, and imports next to nothing', () => {
  const packed = Buffer.from(encoded, 'base64');
  const [, stated] = readFileSync(join(WEB, '../docs/benchmarks.md'), 'utf8').match(/limber's module is (\d+) KB/);
  assert.ok(Math.abs(packed.length / (1000 * stated) - 1) < 0.05, `it is ${packed.length} bytes`);
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(gunzipSync(packed))).map(({ name }) => name);
  assert.deepEqual(imports.filter((name) => !/^fd_(close|seek|write)$/.test(name)), ['warn']);
});

test("the package has the library's version", () => {
  const { version } = JSON.parse(readFileSync(join(WEB, 'package.json'), 'utf8'));
  const header = readFileSync(join(WEB, '../include/limber/base.h'), 'utf8');
  assert.equal(version, ['MAJOR', 'MINOR', 'PATCH'].map((part) => header.match(`LMB_VERSION_${part} (\\d+)`)[1]).join('.'));
});

function examplesIn(page) {
  return [...readFileSync(join(WEB, page), 'utf8').matchAll(/^```ts\n(.*?)^```/gms)].map((match) => match[1]);
}

test('the tarball installs in a new project, where the examples type-check, run and bundle', (t) => {
  const project = mkdtempSync(join(tmpdir(), 'limber-consumer-'));
  t.after(() => rmSync(project, { recursive: true }));
  const run = (command, ...options) => {
    const { status, stdout, stderr } = spawnSync(command, options, { cwd: project, encoding: 'utf8' });
    assert.equal(status, 0, `${command} ${options.join(' ')}\n${stdout}${stderr}`);
    return stdout.trim();
  };
  const compile = (prefix, examples, ...options) => {
    assert.ok(examples.length > 0);
    examples.forEach((code, i) => writeFileSync(join(project, `${prefix}${i}.ts`), code));
    const tsc = join(WEB, 'node_modules/typescript/bin/tsc'), files = examples.map((_, i) => `${prefix}${i}.ts`);
    run(process.execPath, tsc, '--strict', '--target', 'es2022', '--module', 'nodenext', ...options, ...files);
  };
  const node = (code) => run(process.execPath, '--input-type=module', '--eval', code);

  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  const tarball = run('npm', 'pack', '--silent', WEB).split('\n').at(-1);
  run('npm', 'install', '--offline', '--no-audit', '--no-fund', `./${tarball}`);
  assert.deepEqual(readdirSync(join(project, 'node_modules')).filter((name) => name[0] !== '.'), ['limber']);
  assert.deepEqual(readdirSync(join(project, 'node_modules/limber')).sort(), ['LICENSE', 'README.md', 'dist', 'package.json']);
  assert.deepEqual(readdirSync(join(project, 'node_modules/limber/dist')), ['src']);
  assert.match(node("import { World } from 'limber'; try { new World(); } catch (e) { console.log(e.code, e.message); }"), /^state .*await init\(\)/);

  const examples = [...examplesIn('README.md'), ...examplesIn('../docs/web.md')];
  const [withThree, alone] = [true, false].map((wanted) => examples.filter((code) => code.includes('limber/three') === wanted));
  compile('core', alone, '--skipDefaultLibCheck');
  alone.forEach((code, i) => assert.equal(run(process.execPath, `core${i}.js`), code.match(/\/\/ Prints (.*)/)[1]));

  buildSync({ absWorkingDir: project, entryPoints: ['core0.js'], bundle: true, minify: true, format: 'esm', outfile: 'bundle.js' });
  assert.equal(run(process.execPath, 'bundle.js'), run(process.execPath, 'core0.js'));

  mkdirSync(join(project, 'node_modules/@types'));
  for (const name of ['three', '@types/three']) symlinkSync(join(WEB, 'node_modules', name), join(project, 'node_modules', name));
  compile('three', withThree, '--skipLibCheck');
  const fall = `
    import { init } from 'limber';
    import { soften } from 'limber/three';
    import { BoxGeometry, Mesh } from 'three';
    await init();
    const mesh = new Mesh(new BoxGeometry());
    soften(mesh, { kind: 'jelly', floor: false }).update(0.1);
    console.log(mesh.geometry.boundingBox.max.y.toFixed(2));`;
  assert.equal(node(fall), (0.5 - (9.81 * (0.1 - 1 / 60) ** 2) / 2).toFixed(2));
});
