// Loading the shim, before the page makes a context, starts recording. It exports nothing.

/** Define this global before loading the shim, or give its script tag the same keys as data attributes. */
export interface GlreelSettings {
  /** The proxy's websocket. The default is ws://127.0.0.1:8642/glreel-socket. */
  socket?: string;
  /** Stop after this many frames; 0 for no limit. */
  frames?: number;
  /** Take a reference picture every so many frames; 0 for never. */
  referenceEvery?: number;
  /** Record the errors of every call. */
  checkErrors?: boolean;
  /** False hides WebGL 2, so that engines fall back to WebGL 1. */
  webgl2?: boolean;
  /** The most that the page is offered, as in a profile's file. Not for a data attribute. */
  profile?: { webgl?: number; limits?: Record<string, number>; extensions?: string[] };
  /** The bytes that may wait for the proxy before the shim gives up. */
  memoryLimit?: number;
}

declare global {
  var GLREEL_SETTINGS: GlreelSettings | undefined;
}
