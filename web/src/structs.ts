// Fills the core's descs by field name.
import { checkNumber, checkOptions, checkWhole, refuse, refuseUnknown } from './checks.js';
import type { Pointer } from './exports.js';
import { bytes, floats, layoutOf, layoutRow, putVector, take, words } from './runtime.js';
import type { Filter, Quat, Vec3 } from './types.js';
import { camelCase } from './wording.js';

export type Fields = Record<string, number | boolean | Vec3 | Quat | undefined>;

/** `LMB_ZERO`. */
const ZERO = 1e-30;

/** In a desc, 0 asks for the default. Here `undefined` does, and 0 means zero. */
export function trueZero(value: number | undefined): number | undefined {
  return value === 0 ? ZERO : value;
}

export function isZero(vector: Vec3 | undefined): boolean {
  if (typeof vector !== 'object' || !vector) return false;
  return 'x' in vector ? !vector.x && !vector.y && !vector.z : !vector[0] && !vector[1] && !vector[2];
}

/** Fields that are `undefined` are left alone. */
export function fill(struct: string, at: Pointer, fields: Fields): Pointer {
  for (const [field, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    const { type, value: offset } = layoutRow(`${struct}.${field}`);
    const to = at + offset, name = camelCase(field);
    if (type === 'float') floats()[to / 4] = checkNumber(name, value);
    else if (type === 'word') words()[to / 4] = checkWhole(name, value);
    else if (type === 'bool') bytes()[to] = value ? 1 : 0;
    else putVector(to, name, value as Vec3, type === 'quat' ? 4 : 3);
  }
  return at;
}

/** A struct that lasts until the next call. */
export function desc(struct: string, fields: Fields): Pointer {
  return fill(struct, take(layoutOf(struct)), fields);
}

/** The fields for an object of numbers whose names are the struct's own, in camel case. */
export function numberFields(what: string, values: object, names: readonly string[]): Fields {
  const fields: Fields = {};
  for (const [name, value] of Object.entries(checkOptions(what, values))) {
    if (!names.includes(name)) refuse(`${what} has no option "${name}"`);
    fields[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)] = trueZero(value);
  }
  return fields;
}

export function filterFields(filter: Filter = {}): Fields {
  const { layers, ignores, group, ...rest } = checkOptions('a filter', filter);
  refuseUnknown('a filter', rest);
  return { 'filter.layers': layers, 'filter.ignores': ignores, 'filter.group': group };
}
