// Load the companion before Spector.js and before the page makes a context.
export {};

declare global {
  /** Makes the captures of a `SPECTOR.Spector` complete, and returns it. */
  function glreelCompanion<Spector extends object>(spector: Spector): Spector;
}
