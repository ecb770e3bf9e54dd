// The module that generate_live.py writes.

declare module 'generated/live_methods.js' {
  type Methods = import('../src/page/patch.js').Methods;
  export const CORE: Methods;
  /** What WebGL 2 adds to those, and the methods to which it gives a range. */
  export const WEBGL2: Methods;
  /** By name in lower case. */
  export const EXTENSIONS: Record<string, { name: string, constants: object, methods: Methods }>;
  /** Of the methods that are written by hand. */
  export const OPCODES: Record<string, number>;
}
