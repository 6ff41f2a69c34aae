import { LimberError } from './error.js';
import type { Pointer } from './exports.js';
import { begin } from './runtime.js';

/** Holds memory in the module, which the garbage collector does not free. */
export abstract class Owned {
  #pointer: Pointer;
  readonly #what: string;
  readonly #destroy: (pointer: Pointer) => void;

  /** @internal */
  protected constructor(what: string, pointer: Pointer, destroy: (pointer: Pointer) => void) {
    this.#what = what;
    this.#pointer = pointer;
    this.#destroy = destroy;
  }

  get disposed(): boolean {
    return !this.#pointer;
  }

  /** Frees it. Any later use throws, but for another `dispose`. */
  dispose(): void {
    if (this.#pointer) this.#destroy(this.#pointer);
    this.#pointer = 0;
  }

  /** @internal */
  get pointer(): Pointer {
    if (!this.#pointer) throw new LimberError('state', `this ${this.#what} was disposed`);
    return this.#pointer;
  }

  /** @internal Starts a call on it. */
  enter(): Pointer {
    begin();
    return this.pointer;
  }
}
