// Reports the nanoseconds per call of each frame of the call mix, bare and with a tool. They draw in turns,
// so that both meet the same machine, and in iframes of different sites, so that they share no process.
import { frames, query, report, warmUpFrames } from './part.js';

function nextReply() {
  return new Promise((resolve, reject) => {
    onmessage = ({ data: { value, error } }) => (error ? reject(error) : resolve(value));
  });
}

/** Resolves to a function that has the iframe time a frame. */
async function addContestant(hostname, toolQuery) {
  const address = Object.assign(new URL(location.href), { hostname });
  address.search = new URLSearchParams({ part: 'mix-frame', webgl: query.get('webgl') ?? 1, ...toolQuery });
  const iframe = document.createElement('iframe');
  Object.assign(iframe, { src: address, allow: 'cross-origin-isolated' });
  document.body.prepend(iframe);
  await nextReply();
  return (frame) => {
    iframe.contentWindow.postMessage(frame, '*');
    return nextReply();
  };
}

await report(async () => {
  const timeBare = await addContestant('127.0.0.1', {});
  const timeTool = await addContestant('localhost', { script: query.get('script') });
  const bare = [];
  const tool = [];
  for (let frame = 0; frame < warmUpFrames + frames; frame++) {
    bare.push(await timeBare(frame));
    tool.push(await timeTool(frame));
  }
  return { bare: bare.slice(warmUpFrames), tool: tool.slice(warmUpFrames) };
});
