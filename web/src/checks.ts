// What the core cannot see for itself: the lengths of arrays, and JavaScript's looser types.
import { LimberError } from './error.js';
import type { FloatArray } from './types.js';

export function refuse(message: string): never {
  throw new LimberError('argument', message);
}

export function checkOptions<Options>(what: string, options: Options): Options {
  if (typeof options !== 'object' || !options) refuse(`${what} takes an object of options, and not ${String(options)}`);
  return options;
}

/** Takes the rest of a destructured options object, so that a misspelt option is not silently ignored. */
export function refuseUnknown(what: string, rest: object): void {
  for (const key in rest) refuse(`${what} has no option "${key}"`);
}

export function checkNumber(name: string, value: unknown): number {
  if (typeof value !== 'number') refuse(`${name} is ${typeof value}; expected a number`);
  return value;
}

export function checkWhole(name: string, value: unknown): number {
  if (!Number.isInteger(value) || (value as number) < -(2 ** 31) || (value as number) >= 2 ** 32)
    refuse(`${name} holds ${String(value)}; expected a whole number of 32 bits`);
  return value as number;
}

/** How many items of `width` numbers the array holds. */
export function countOf(name: string, array: ArrayLike<number>, width: number): number {
  if (typeof array !== 'object' || !Number.isInteger(array?.length)) refuse(`${name} is not an array of numbers`);
  if (array.length % width) refuse(`${name} has ${array.length} numbers; expected a multiple of ${width}`);
  return array.length / width;
}

export function checkLength(name: string, array: ArrayLike<number>, length: number): void {
  if (countOf(name, array, 1) !== length) refuse(`${name} has ${array.length} numbers; expected ${length}`);
}

/** An array to be filled. One of integers, such as a quantized attribute's, would round what is written. */
export function checkOutput(name: string, array: FloatArray, length: number): void {
  checkLength(name, array, length);
  const type: string | undefined = array[Symbol.toStringTag];
  if (type && !type.startsWith('Float')) refuse(`${name} is of type ${type}; expected a Float32Array or Float64Array`);
}

export function checkChoice<Choice extends string>(name: string, value: Choice, choices: readonly Choice[]): Choice {
  if (!choices.includes(value)) refuse(`${name} is "${value}"; expected one of: ${choices.join(', ')}`);
  return value;
}
