// What the build adds to the sources: the bundle's outer function, and the modules that generate.py writes.

declare const GLREEL_SETTINGS: Partial<import('./settings.js').Settings> | null;
declare const GLREEL_SHIM: Function;

declare module 'generated/stamps.js' {
  interface StampClass {
    new (object: object, id: number): object;
    id(object: object | null): number;
  }
  export const LocationStamp: StampClass;
  export const STAMPS: StampClass[];
}

declare module 'generated/wrappers.js' {
  type Methods = import('./page/patch.js').Methods;
  export function wrapCore(native: Methods): Methods;
  /** What WebGL 2 adds to those, and the methods to which it gives a range. */
  export function wrapWebgl2(native: Methods): Methods;
  /** By name in lower case. One that has no methods has no `wrap`. */
  export const EXTENSIONS: Record<string, { versions: number[], wrap?: (native: Methods) => Methods }>;
}

declare module 'generated/writers.js' {
  type Texels = import('./readback/texels.js').Texels;
  export const OPCODE_digest: number;
  export const OPCODE_endFrame: number;
  export const OPCODE_page: number;
  export const OPCODE_pageTime: number;
  export const OPCODE_present: number;
  export const OPCODE_recorderTime: number;
  export const OPCODE_unrecorded: number;
  export const OPCODE_useContext: number;
  export function createContext(context: number, width: number, height: number, info: object): void;
  export function page(info: object): void;
  export function present(reference: null): void;
  export function endFrame(microseconds: number): void;
  export function useContext(context: number): void;
  export function resize(width: number, height: number): void;
  export function pageFailed(): void;
  export function discard(): void;
  export function errors(errors: Uint32Array): void;
  export function contextLost(): void;
  export function contextRestored(width: number, height: number): void;
  export function input(entry: object): void;
  export function release(object: number): void;
  /** By the name and overload of their rows. `describe` gives the arguments by their names. */
  export const IMAGE_UPLOADS: Record<string, {
    method: string;
    write(...numbersThenSource: (number | Texels)[]): void;
    describe(...numbersThenSource: unknown[]): any;
  }>;
}
