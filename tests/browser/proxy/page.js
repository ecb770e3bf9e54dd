// A page for the proxy's tests, which are about how it gets the shim and not about what it draws.

/** Draws three frames, and sets `window.result` to what the page sees of itself. */
export const DRAWING_SCRIPT = `
  const violations = [];
  addEventListener('securitypolicyviolation', (event) => violations.push(event.violatedDirective));
  const gl = document.createElement('canvas').getContext('webgl');
  window.result = (async () => {
    for (let frame = 0; frame < 3; frame++) {
      await new Promise(requestAnimationFrame);
      gl.clearColor(frame / 4, 0.5, 0, 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
    }
    await new Promise(requestAnimationFrame);
    const { title, compatMode } = document;
    return { title, compatMode, violations, isolated: crossOriginIsolated };
  })();`;
