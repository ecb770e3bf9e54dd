// The bundle is the body of a function, which the shim calls with this.
declare const GLREEL_HOOKS: import('../src/deterministic.js').Hooks;
