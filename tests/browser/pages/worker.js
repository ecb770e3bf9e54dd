// A classic worker that draws on the canvas in its first message.
'use strict';

function isStrict() {
  return this === undefined;
}

onmessage = async ({ data: { canvas, painter, type = 'webgl' } }) => {
  const { OPAQUE, animate } = await import(painter);
  const pictures = await animate(canvas.getContext(type, OPAQUE), 3);
  postMessage({ pictures, address: location.href, isStrict: isStrict() });
};
