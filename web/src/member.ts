import { LimberError } from './error.js';
import type { Pointer } from './exports.js';
import type { Owned } from './owned.js';
import { layoutOf, setWordAt, take, wordAt } from './runtime.js';

/** @internal */
export interface MemberKind {
  what: string;
  /** Rows of the layout. */
  id: { struct: string; index: string; generation: string };
  exists(world: Pointer, id: Pointer): boolean;
  remove(world: Pointer, id: Pointer): void;
}

/** Something in a world, which goes when that does. */
export abstract class Member {
  readonly #world: Owned;
  readonly #kind: MemberKind;
  readonly #index: number;
  readonly #generation: number;
  #present = true;

  /** @internal */
  protected constructor(kind: MemberKind, world: Owned, id: Pointer) {
    this.#kind = kind;
    this.#world = world;
    this.#index = wordAt(id, kind.id.index);
    this.#generation = wordAt(id, kind.id.generation);
  }

  get disposed(): boolean {
    return !this.#present || this.#world.disposed;
  }

  /** Takes it out of its world. Any later use throws, but for another `dispose`. */
  dispose(): void {
    if (!this.disposed) this.#kind.remove(this.enter(), this.id());
    this.#present = false;
  }

  /** @internal */
  get key(): string {
    return `${this.#kind.what} ${this.#index} ${this.#generation}`;
  }

  /** @internal Starts a call on it, and gives its world. */
  enter(): Pointer {
    if (this.disposed) throw new LimberError('state', `this ${this.#kind.what} was disposed, or its world was`);
    return this.#world.enter();
  }

  /** @internal */
  id(): Pointer {
    const { struct, index, generation } = this.#kind.id, id = take(layoutOf(struct));
    setWordAt(id, index, this.#index);
    setWordAt(id, generation, this.#generation);
    return id;
  }

  /** @internal A snapshot may have taken it away, or brought it back. */
  noteRestore(): void {
    this.#present = this.#kind.exists(this.#world.enter(), this.id());
    this.#present &&= this.fits();
  }

  /** @internal Whether it can stand for what has its id. */
  protected fits(): boolean {
    return true;
  }
}
