// The loaded module: its memory, its errors, and room in it for arguments. No view of that memory reaches a user,
// since growth empties every view.
import { checkLength, checkNumber, checkWhole, countOf, refuse } from './checks.js';
import { type ErrorCode, LimberError } from './error.js';
import type { Exports, Pointer } from './exports.js';
import type { FloatArray, Quat, Vec3 } from './types.js';
import { reword } from './wording.js';

export interface LayoutRow {
  type: string;
  value: number;
}

const SCRATCH_BYTES = 2048;
const MOST_BYTES = 2 ** 31;
const CORE_ERRORS = ['argument', 'memory', 'limit', 'not-found', 'format', 'unsupported'] satisfies ErrorCode[];

export let core: Exports;
export let context: Pointer;
/** The `lmb_error` that every call is given. */
export let failure: Pointer;

const layout = new Map<string, LayoutRow>();
let u8 = new Uint8Array(), u32 = new Uint32Array(), f32 = new Float32Array();
let scratch: Pointer, scratchUsed = 0;
let staged: Pointer = 0, stagedBytes = 0;
const temporaries: Pointer[] = [];

function renewViews(): void {
  const { buffer } = core.memory;
  u8 = new Uint8Array(buffer);
  u32 = new Uint32Array(buffer);
  f32 = new Float32Array(buffer);
}

// Each of these three is good until the next call that may allocate.

export function bytes(): Uint8Array {
  if (!u8.length) renewViews();
  return u8;
}

export function words(): Uint32Array {
  if (!u8.length) renewViews();
  return u32;
}

export function floats(): Float32Array {
  if (!u8.length) renewViews();
  return f32;
}

export function readText(text: Pointer): string {
  return new TextDecoder().decode(bytes().subarray(text, bytes().indexOf(0, text)));
}

/** A row of glue/layout.c. */
export function layoutRow(name: string): LayoutRow {
  const row = layout.get(name);
  if (!row) throw new Error(`${name} is missing from the module's layout`);
  return row;
}

/** A struct's size, a field's offset or an enumerator's value. */
export function layoutOf(name: string): number {
  return layoutRow(name).value;
}

export function wordAt(struct: Pointer, field: string): number {
  return words()[(struct + layoutOf(field)) >> 2];
}

export function setWordAt(struct: Pointer, field: string, value: number): void {
  words()[(struct + layoutOf(field)) >> 2] = value;
}

/** The enumerator for one of the package's names: "not-found" after "LMB_ERROR" is `LMB_ERROR_NOT_FOUND`. */
export function enumerator(prefix: string, name: string): number {
  return layoutOf(`${prefix}_${name.toUpperCase().replace('-', '_')}`);
}

export function attach(exports: Exports): void {
  core = exports;
  core._initialize();
  for (let at = core.web_layout() / 4; words()[at]; at += 3)
    layout.set(readText(words()[at]), { type: readText(words()[at + 1]), value: words()[at + 2] });
  failure = allocate(layoutOf('lmb_error'));
  scratch = allocate(SCRATCH_BYTES);
  context = check(core.web_context_create(failure));
}

export function lastErrorCode(): ErrorCode {
  const code = wordAt(failure, 'lmb_error.code');
  return CORE_ERRORS.find((name) => enumerator('LMB_ERROR', name) === code) ?? 'unsupported';
}

/** Passes on the result of a core function, or throws its error if that is false or NULL. */
export function check(result: number): number {
  if (result) return result;
  throw new LimberError(lastErrorCode(), reword(readText(failure + layoutOf('lmb_error.message'))));
}

function allocate(size: number): Pointer {
  const block = size < MOST_BYTES && core.web_allocate(size);
  if (!block) throw new LimberError('memory', `there is no room for ${size} more bytes`);
  return block;
}

/** Starts a call. What `take` gave out before is given out again. */
export function begin(): void {
  if (!context) throw new LimberError('state', 'limber is not loaded yet; await init() first');
  scratchUsed = 0;
}

/** Zeroed room for a small argument, until the next `begin`. */
export function take(size: number): Pointer {
  const block = scratch + scratchUsed;
  scratchUsed += (size + 15) & ~15;
  if (scratchUsed > SCRATCH_BYTES) throw new Error("a call's arguments overflow the scratch memory");
  bytes().fill(0, block, block + size);
  return block;
}

/** Room for the arrays of a call that is made every frame, until it is next asked for. It only grows. */
export function stage(size: number): Pointer {
  if (size > stagedBytes || !staged) {
    const larger = allocate(size);
    core.web_release(staged);
    staged = larger;
    stagedBytes = size;
  }
  return staged;
}

/** Starts a call, and frees what `temporary` gave out however that ends. */
export function withTemporaries<Result>(call: () => Result): Result {
  begin();
  try {
    return call();
  } finally {
    for (const block of temporaries.splice(0)) core.web_release(block);
  }
}

export function temporary(size: number): Pointer {
  const block = allocate(size);
  temporaries.push(block);
  return block;
}

/** A temporary copy, or NULL of an array that was left out. */
export function copyFloats(name: string, array: ArrayLike<number> | undefined, length: number): Pointer {
  if (array === undefined) return 0;
  checkLength(name, array, length);
  return putFloats(temporary(4 * length), array);
}

/** Likewise, of indices. -1 becomes `LMB_NONE`. */
export function copyWords(name: string, array: ArrayLike<number> | undefined, length = array?.length ?? 0): Pointer {
  if (array === undefined) return 0;
  checkLength(name, array, length);
  for (let i = 0; i < length; i++) checkWhole(name, array[i]);
  const block = temporary(4 * length);
  words().set(array, block / 4);
  return block;
}

export function putFloats(to: Pointer, array: ArrayLike<number>): Pointer {
  floats().set(array, to / 4);
  return to;
}

/** Fills the array. A loop, because `set` would need a new view of the source each time. */
export function getFloats(from: Pointer, out: FloatArray): void {
  const heap = floats(), first = from >> 2;
  for (let i = 0; i < out.length; i++) out[i] = heap[first + i];
}

/** Writes 3 or 4 components. */
export function putVector(to: Pointer, name: string, vector: Vec3 | Quat, width: number): Pointer {
  if (typeof vector !== 'object' || !vector) refuse(`${name} is not a vector; expected ${width} numbers`);
  if (!('x' in vector)) {
    if (countOf(name, vector, 1) !== width) refuse(`${name} has ${vector.length} numbers; expected ${width}`);
    return putFloats(to, vector);
  }
  const heap = floats(), first = to >> 2;
  heap[first] = vector.x;
  heap[first + 1] = vector.y;
  heap[first + 2] = vector.z;
  if (width === 4) heap[first + 3] = checkNumber(name, 'w' in vector ? vector.w : undefined);
  return to;
}

export function vec3(name: string, vector: Vec3): Pointer {
  return putVector(take(12), name, vector, 3);
}

/** One that is left out is all zeros, which the core takes as no rotation. */
export function quat(name: string, rotation: Quat | undefined): Pointer {
  return rotation === undefined ? take(16) : putVector(take(16), name, rotation, 4);
}
