export type { Files } from './change/reader.ts';
export { startControl, type Control, type ControlOptions } from './control.ts';
export { inspect } from './inspect.ts';
export type { Connect } from './link.ts';
export { openLocalStore } from './registry/file.ts';
export type { LocalStore } from './registry/local-store.ts';
