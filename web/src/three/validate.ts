// Refuses what the adapter would otherwise ignore, or pass on to the core past recognition.
import type { Vector3Like } from 'three';
import { checkChoice, checkOptions, refuse, refuseUnknown } from '../checks.js';
import type { Kind, SoftenOptions, Tuning } from './options.js';

const BODIES: readonly Kind[] = ['jelly', 'balloon', 'cloth', 'flesh'];
/** The options that only some kinds take. */
const TAKEN_BY: Record<string, readonly Kind[] | undefined> = {
  parts: BODIES,
  pins: BODIES,
  selfCollision: BODIES,
  material: BODIES,
  bones: ['flesh', 'springs'],
  springs: ['springs'],
};

function refuseUnused(kind: Kind, options: object): void {
  for (const [name, value] of Object.entries(options)) {
    const kinds = TAKEN_BY[name];
    if (value !== undefined && kinds && !kinds.includes(kind)) refuse(`${name} is not for ${kind}; it is for ${kinds.join(', ')}`);
  }
}

export function checkSoftenOptions(options: SoftenOptions): void {
  const { kind, pins, floor } = checkOptions('soften', options);
  checkChoice('kind', kind, [...BODIES, 'springs']);
  refuseUnused(kind, options);
  if (pins && !(Array.isArray(pins) && pins.every((box) => box?.isBox3))) refuse('pins must be an array of Box3');
  if (pins?.some((box) => box.isEmpty())) refuse('a pin is an empty Box3: its min is above its max');
  if (floor !== undefined && floor !== false && !Number.isFinite(floor)) refuse(`floor is ${floor}; expected a height or false`);
}

/** Returns the tuning with those changes, which reach into `material` and `springs`. */
export function changeTuning(kind: Kind, tuning: Tuning, changes: Tuning): Tuning {
  const { softness, dampingRatio, gravity, wind, material, springs, ...rest } = { ...tuning, ...checkOptions('tune', changes) };
  refuseUnknown('a soft object', rest);
  refuseUnused(kind, changes);
  const merge = (name: 'material' | 'springs', fields: object | undefined) => {
    if (fields === undefined) return undefined;
    for (const key of ['softness', 'dampingRatio'])
      if (key in checkOptions(name, fields)) refuse(`${key} goes beside ${name}, and not in it`);
    return { ...tuning[name], ...fields };
  };
  return { softness, dampingRatio, gravity, wind, material: merge('material', material), springs: merge('springs', springs) };
}

export function checkVector(name: string, vector: Vector3Like): Vector3Like {
  if (!Number.isFinite(vector?.x + vector?.y + vector?.z)) refuse(`${name} must be a Vector3, with a finite x, y and z`);
  return vector;
}
