import { animate, newContext } from './painter.js';

parent.postMessage(await animate(newContext(), 3));
