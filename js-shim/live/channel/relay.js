// Owns the websocket. It runs in a worker, so that answers arrive while the page's thread waits for them.
import { builtin, toJson } from '../../src/builtins/methods.js';
import { Mailbox } from './mailbox.js';
import { Reply, decodeReply, encodeRequest, piecesOf } from './wire.js';

export const RELAY_NAME = 'glreel-relay';

/**
 * @typedef {{ socket: string, page: Uint32Array, memory?: SharedArrayBuffer }} Opening
 * @typedef {{ type: 'open' } | { type: 'closed' } | { type: 'replies', replies: ArrayBuffer[] }} FromRelay
 */

/**
 * @param {import('../../src/stream/link.js').Port} port
 * @param {Opening} opening
 */
function relay(port, { socket: address, page, memory }) {
  const mailbox = memory && new Mailbox(memory);
  const socket = new WebSocket(address);
  /** @type {ArrayBuffer[]} The bands of a frame go to the page together. */
  let replies = [];
  socket.binaryType = 'arraybuffer';
  socket.onopen = () => {
    mailbox?.open();
    socket.send(encodeRequest(page, { offset: 0, bytes: new Uint8Array() }));
    builtin(port).postMessage({ type: 'open' });
  };
  socket.onclose = () => {
    mailbox?.end();
    builtin(port).postMessage({ type: 'closed' });
  };
  socket.onmessage = ({ data }) => {
    const { kind } = decodeReply(data);
    if (kind === Reply.ANSWER) {
      mailbox?.put(data);
      return;
    }
    builtin(replies).push(data);
    if (kind !== Reply.BAND) {
      builtin(port).postMessage({ type: 'replies', replies }, replies);
      replies = [];
    }
    if (kind === Reply.END) {
      mailbox?.end();
    }
  };
  port.onmessage = (/** @type {MessageEvent} */ { data }) => {
    if (socket.readyState !== WebSocket.OPEN) {
      return;
    }
    if (data.message) {
      socket.send(toJson(data.message));
      return;
    }
    for (const piece of piecesOf(data)) {
      socket.send(encodeRequest(page, piece));
    }
  };
}

/** @param {import('../../src/stream/link.js').Port} port Its first message is the `Opening`. */
export function runRelay(port) {
  port.onmessage = (/** @type {MessageEvent} */ { data }) => relay(port, data);
}
