import { init } from 'limber';
import { Hand } from './hand.js';
import { disposeModel, loadModel, type Model } from './model.js';
import { element, presentModel, readChoices, readTuning, say } from './panel.js';
import { Toy } from './toy.js';
import { View } from './view.js';

/** What is on show, for the browser's console and the tests. */
export const current: { view?: View; model?: Model; toy?: Toy } = {};

function reason(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function stop(hand: Hand): void {
  hand.letGo();
  current.toy?.dispose();
  current.toy = undefined;
}

function restart(hand: Hand): void {
  const { model } = current;
  if (!model) return;
  stop(hand);
  say(model.lacking.length ? `Textures in other files are left out: ${model.lacking.join(', ')}` : '');
  const choices = readChoices(model);
  try {
    current.toy = new Toy(model, choices, readTuning());
  } catch (error) {
    say(`This cannot be ${choices.kind}: ${reason(error)}`);
  }
}

let opened = 0;

/** A file that fails leaves the last model in play, and a slow one gives way to a later one. */
async function open(view: View, hand: Hand, name: string, content: Pick<Blob, 'arrayBuffer'>): Promise<void> {
  const turn = ++opened;
  try {
    const model = await loadModel(await content.arrayBuffer());
    if (turn !== opened) return disposeModel(model);
    stop(hand);
    if (current.model) disposeModel(current.model);
    current.model = model;
    view.scene.add(model.root);
    presentModel(name, model);
    restart(hand);
  } catch (error) {
    if (turn === opened) say(`Cannot open ${name}: ${reason(error)}`);
  }
}

function listenForFiles(take: (file: File | undefined) => void): void {
  const picker = element('#file');
  element('#open').addEventListener('click', () => picker.click());
  picker.addEventListener('change', () => {
    take(picker.files?.[0]);
    picker.value = '';
  });
  for (const type of ['dragover', 'dragleave', 'drop'] as const)
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type === 'drop') take(event.dataTransfer?.files[0]);
    });
}

function animate(view: View, hand: Hand): void {
  let last: number | undefined;
  requestAnimationFrame(function frame(now) {
    requestAnimationFrame(frame);
    try {
      // On a slow machine the clip slows with the simulation.
      current.toy?.update(Math.min((now - (last ?? now)) / 1000, 0.1));
    } catch (error) {
      stop(hand);
      say(`The simulation stopped: ${reason(error)}`);
    }
    last = now;
    hand.update();
    view.draw();
  });
}

async function start(): Promise<void> {
  await init({ onWarning: say });
  const view = (current.view = new View(element<HTMLCanvasElement>('canvas')));
  const hand = new Hand(view, () => current.toy);
  element('#choices').addEventListener('change', () => restart(hand));
  element('#restart').addEventListener('click', () => restart(hand));
  element('#sliders').addEventListener('input', () => {
    const tuning = readTuning();
    current.toy?.soft.tune(tuning);
  });
  listenForFiles((file) => file && open(view, hand, file.name, file));
  animate(view, hand);
  const pup = await fetch('pup.glb');
  if (!opened) await open(view, hand, 'pup.glb', pup);
}

start().catch((error) => say(`The playground cannot start: ${reason(error)}`));
