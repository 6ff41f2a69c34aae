// Usage: node validate.js FILE...
// Fails if the Khronos validator finds an error in any of the glTF files, which must be self-contained.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import validator from 'gltf-validator';

const MOST_SHOWN = 8;
const paths = process.argv.slice(2);

assert.ok(paths.length > 0, 'no files were given');
for (const path of paths) {
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(path)), { maxIssues: 0 });
  const errors = issues.messages.filter(({ severity }) => severity === 0);
  for (const { code, pointer, message } of errors.slice(0, MOST_SHOWN)) {
    console.error(`FAILED ${path}: ${code} at ${pointer}: ${message}`);
  }
  if (issues.numErrors > 0) process.exitCode = 1;
}
