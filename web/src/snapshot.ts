// Snapshots, for worlds and springs alike.
import { refuse } from './checks.js';
import type { Exports, Pointer } from './exports.js';
import { bytes, check, failure, stage, take, words } from './runtime.js';

export function saveSnapshot(save: Exports['lmb_world_save'], owner: Pointer, reuse?: Uint8Array): Uint8Array {
  const sizeAt = take(4);
  check(save(owner, 0, 0, sizeAt, failure));
  const size = words()[sizeAt / 4], data = stage(size);
  check(save(owner, data, size, sizeAt, failure));
  const out = reuse?.length === size ? reuse : new Uint8Array(size);
  out.set(bytes().subarray(data, data + size));
  return out;
}

export function restoreSnapshot(restore: Exports['lmb_world_restore'], owner: Pointer, snapshot: Uint8Array): void {
  if (!ArrayBuffer.isView(snapshot) || snapshot.BYTES_PER_ELEMENT !== 1) refuse('a snapshot must be a Uint8Array');
  const data = stage(snapshot.length);
  bytes().set(snapshot, data);
  check(restore(owner, data, snapshot.length, failure));
}
