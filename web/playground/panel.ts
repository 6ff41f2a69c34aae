// The controls beside the picture. Whatever comes from a file is only ever set as text.
import type { Kind, Tuning } from 'limber/three';
import type { Model } from './model.js';
import { type Choices, falls } from './toy.js';

export function element<Type extends HTMLElement = HTMLInputElement>(selector: string): Type {
  const found = document.querySelector<Type>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

/** With no text, takes the last message away. */
export function say(text = ''): void {
  Object.assign(element('#message'), { textContent: text, hidden: !text });
}

function offer(selector: string, none: string, what: string, items: readonly { name: string }[]): HTMLSelectElement {
  const select = element<HTMLSelectElement>(selector);
  select.replaceChildren(new Option(none));
  items.forEach(({ name }, index) => select.add(new Option(name || `${what} ${index + 1}`)));
  return select;
}

export function presentModel(name: string, { meshes, bones, clips }: Model): void {
  Object.assign(element('#name'), { textContent: name, title: name });
  offer('#part', 'All', 'Mesh', meshes);
  offer('#bone', 'Automatic', 'Bone', bones);
  offer('#clip', 'None', 'Clip', clips).selectedIndex = Math.min(clips.length, 1);
}

/** A list that has no bearing is hidden. */
function chosen<Item>(selector: string, items: readonly Item[], applies: boolean): Item | undefined {
  const select = element<HTMLSelectElement>(selector);
  select.disabled = !applies || !items.length;
  return select.disabled ? undefined : items[select.selectedIndex - 1];
}

export function readChoices(model: Model): Choices {
  const kind = element('[name=kind]:checked').value as Kind, hang = element('#hang');
  const choices: Choices = {
    kind,
    part: chosen('#part', model.meshes, kind !== 'springs' && model.meshes.length > 1),
    bone: chosen('#bone', model.bones, kind === 'springs' || kind === 'flesh'),
    hung: hang.checked,
  };
  hang.disabled = !falls(choices, model);
  return { ...choices, clip: chosen('#clip', model.clips, hang.disabled) };
}

function slider(selector: string, unit: string, toValue = (place: number) => place): number {
  const input = element(selector), value = toValue(input.valueAsNumber);
  element(`label:has(${selector}) output`).textContent = `${Number(value.toFixed(2))}${unit}`;
  return value;
}

export function readTuning(): Tuning {
  return {
    softness: slider('#softness', '×', (place) => 2 ** place),
    dampingRatio: slider('#damping', ''),
    gravity: [0, -slider('#gravity', ' m/s²'), 0],
    wind: [0, 0, -slider('#wind', ' m/s')],
  };
}
