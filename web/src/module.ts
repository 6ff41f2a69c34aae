// Loads the WebAssembly module.
import { checkOptions, refuse, refuseUnknown } from './checks.js';
import { LimberError } from './error.js';
import type { Exports, Pointer } from './exports.js';
import { attach, readText } from './runtime.js';
import encoded from './wasm.js';
import { reword } from './wording.js';

export interface InitOptions {
  /** Told of things that were worked around, just after the call that met them. Default `console.warn`. */
  onWarning?: (message: string) => void;
}

let loading: Promise<void> | undefined;
let onWarning = (message: string) => console.warn(`limber: ${message}`);

async function unpack(): Promise<ArrayBuffer> {
  const text = atob(encoded);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip')).getReader();
  const chunks = [];
  for (let read = await reader.read(); !read.done; read = await reader.read()) chunks.push(read.value);
  return new Blob(chunks).arrayBuffer();
}

/** The handler runs once the core has returned, so it may throw or call limber itself. */
function warn(_user: Pointer, message: Pointer): void {
  const text = reword(readText(message));
  queueMicrotask(() => onWarning(text));
}

async function load(): Promise<void> {
  // libc's `snprintf` links its files in. Nothing opens one, so these answer with WASI's "bad file".
  const noFile = () => 8;
  const imports = { limber: { warn }, wasi_snapshot_preview1: { fd_close: noFile, fd_seek: noFile, fd_write: noFile } };
  const { instance } = await unpack()
    .then((bytes) => WebAssembly.instantiate(bytes, imports))
    .catch((cause) => {
      throw new LimberError('unsupported', `limber needs WebAssembly with SIMD, which failed to load: ${cause}`, { cause });
    });
  attach(instance.exports as unknown as Exports);
}

/** Loads the module, which is part of the package: nothing is fetched. Await it before anything else. Later calls share
 *  the first one's work. */
export async function init(options: InitOptions = {}): Promise<void> {
  const { onWarning: handler = onWarning, ...rest } = checkOptions('init', options);
  refuseUnknown('init', rest);
  if (typeof handler !== 'function') refuse('onWarning must be a function');
  onWarning = handler;
  return (loading ??= load());
}
