export type { Kind, SoftenOptions, Tuning } from './options.js';
export { soften, type SoftObject } from './soften.js';
