// The shim's entry point.
export {};
