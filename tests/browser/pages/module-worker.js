// A module worker that waits at its top level for the canvas to draw on.
import { OPAQUE, animate, nextEvent } from './painter.js';

const { canvas } = (await nextEvent(self, 'message')).data;
const pictures = await animate(canvas.getContext('webgl', OPAQUE), 3);
postMessage({ pictures, address: String(location), isStrict: this === undefined });
