// The websocket, with a queue in front of it. A browser buffers without limit and cannot say when its
// buffer drains, so only a window of unacknowledged bytes is handed to it.

const MESSAGE_BYTES = 2 ** 20;
const WINDOW_BYTES = 16 * 2 ** 20;

export class QueuedSocket {
  /** @type {(Uint8Array | string)[]} */
  #queue = [];
  #accepted = 0;
  #sent = 0;
  #acknowledged = 0;
  #window = WINDOW_BYTES;
  /** @type {WebSocket | null} */
  #socket = null;

  /**
   * @param {string} address
   * @param {() => void} onStop The proxy asks to finish.
   * @param {(warning: string) => void} onClose
   */
  constructor(address, onStop, onClose) {
    let warning = `cannot reach the proxy at ${address.split('?')[0]}`;
    const closed = () => {
      this.#queue = [];
      onClose(warning);
    };
    try {
      this.#socket = new WebSocket(address);
    } catch {
      queueMicrotask(closed);
      return;
    }
    this.#socket.onclose = closed;
    this.#socket.onopen = () => {
      warning = 'the connection to the proxy was closed';
      this.#drain();
    };
    this.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === 'ack') {
        this.#acknowledged = message.bytes;
        this.#drain();
      } else if (message.type === 'stop') {
        onStop();
      }
    };
  }

  /** The bytes that the proxy has yet to take. */
  get backlog() {
    return this.#accepted - this.#acknowledged;
  }

  /**
   * @param {ArrayBuffer} buffer
   * @param {number} [size]
   * @returns {boolean} Whether the browser has taken the bytes, so that the buffer is free.
   */
  sendBytes(buffer, size) {
    const bytes = new Uint8Array(buffer, 0, size);
    for (let start = 0; start < bytes.length; start += MESSAGE_BYTES) {
      this.#queue.push(bytes.subarray(start, start + MESSAGE_BYTES));
    }
    this.#accepted += bytes.length;
    this.#drain();
    return !this.#queue.length;
  }

  /** @param {object} message */
  sendJson(message) {
    this.#queue.push(JSON.stringify(message));
    this.#drain();
  }

  /** Hands everything to the browser, for when this thread is about to end. */
  hurry() {
    this.#window = Infinity;
    this.#drain();
  }

  #drain() {
    const socket = this.#socket;
    while (socket?.readyState === WebSocket.OPEN && this.#sent - this.#acknowledged < this.#window) {
      const next = this.#queue.shift();
      if (!next) {
        break;
      }
      socket.send(next);
      this.#sent += typeof next === 'string' ? 0 : next.length;
    }
  }
}
