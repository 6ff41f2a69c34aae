// Usage: node replay.js TRANSCRIPT
// Repeats in three.js the calls that a test wrote down (test/support/transcript.h), and compares what each saw.
import { readFile } from 'node:fs/promises';

const TOLERANCE = 1e-5;
const CALLS_SHOWN = 12;

let subject, run, calls;
let runs = 0;
let compared = 0;
let worst = 0;

function fail(message) {
  const shown = calls.slice(-CALLS_SHOWN).map(([method, given]) => `  ${method}(${JSON.stringify(given).slice(1, -1)})`);
  console.error(`${run}, after ${calls.length} calls: ${message}\n${shown.join('\n')}`);
  process.exit(1);
}

const steps = {
  async start(name, seed) {
    const { default: Subject } = await import(`./subjects/${name}.js`);
    subject = new Subject();
    run = `${name}, seed ${seed}`;
    calls = [];
    runs++;
  },

  async call(method, given) {
    calls.push([method, given]);
    await subject[method](...given);
  },

  // The method is given limber's values, since a rotation and its negative are the same turn.
  expect(method, ours) {
    const theirs = subject[method](ours);
    if (theirs.length !== ours.length) fail(`${method} has ${ours.length} values; three.js has ${theirs.length}`);
    ours.forEach((value, index) => {
      const error = Math.abs(value - theirs[index]) / Math.max(1, Math.abs(theirs[index]));
      if (!(error <= TOLERANCE)) fail(`${method}[${index}] is ${value}; three.js has ${theirs[index]}`);
      worst = Math.max(worst, error);
    });
    compared += ours.length;
  },
};

for (const line of (await readFile(process.argv[2], 'utf8')).trimEnd().split('\n')) {
  const [step, ...given] = JSON.parse(line);
  await steps[step](...given);
}
if (compared === 0) fail('nothing was compared');
console.log(`${runs} runs, ${compared} values, worst error ${worst.toExponential(1)}`);
