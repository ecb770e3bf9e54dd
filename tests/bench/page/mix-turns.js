// Reports the call mix's nanoseconds per call, bare and with a tool. The two draw their frames in turns, so
// that both meet the same machine, in iframes of different sites, so that they share no process.
import { CALLS_PER_FRAME } from './call-mix.js';
import { frames, query, report, warmUpFrames } from './part.js';

function nextReply() {
  return new Promise((resolve, reject) => {
    onmessage = ({ data: { value, error } }) => (error ? reject(error) : resolve(value));
  });
}

/** Resolves to a function that has the iframe time a frame. */
async function addContestant(hostname, toolQuery) {
  const address = Object.assign(new URL(location.href), { hostname });
  address.search = new URLSearchParams({ part: 'mix-frame', ...toolQuery });
  const iframe = Object.assign(document.createElement('iframe'), { src: address, allow: 'cross-origin-isolated' });
  document.body.prepend(iframe);
  await nextReply();
  return (frame) => {
    iframe.contentWindow.postMessage(frame, '*');
    return nextReply();
  };
}

function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}

/** Other processes interrupt most frames but few slices, so each slice's least time is added up, or its median. */
function perCall(rows) {
  const warm = rows.slice(warmUpFrames);
  const sumOf = (choose) => {
    const chosen = warm[0].map((_, slice) => choose(warm.map((row) => row[slice])));
    return (chosen.reduce((sum, time) => sum + time) * 1e6) / CALLS_PER_FRAME;
  };
  return { least: sumOf((times) => Math.min(...times)), median: sumOf(median) };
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
  return { bare: perCall(bare), tool: perCall(tool) };
});
