/**
 * - `argument`: a value is missing, of the wrong length or out of range
 * - `memory`: the module's 2 GiB are used up
 * - `limit`: past one of limber's limits, such as 4 million particles in a world
 * - `not-found`: nothing has that name, or a snapshot holds something that is not here
 * - `format`: a snapshot is damaged
 * - `unsupported`: valid, but this release or this engine cannot do it
 * - `state`: `init` has not finished, or the object was disposed
 */
export type ErrorCode = 'argument' | 'memory' | 'limit' | 'not-found' | 'format' | 'unsupported' | 'state';

/** What every call throws when it fails. The call has then changed nothing. */
export class LimberError extends Error {
  override readonly name = 'LimberError';

  constructor(readonly code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
  }
}
