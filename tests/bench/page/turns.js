// Lets several pages take turns, so that all meet the same machine. Each is in an iframe of a site of its
// own, so that they share no process. The query's `contestants` maps their names to their addresses.
import { query, report } from './part.js';

function nextReply() {
  return new Promise((resolve, reject) => {
    onmessage = ({ data: { value, error } }) => (error ? reject(error) : resolve(value));
  });
}

/** Resolves to a function that gives the page a turn, and resolves to its reply. */
async function addContestant(address) {
  const iframe = Object.assign(document.createElement('iframe'), { allow: 'cross-origin-isolated' });
  // All lie in one place, since the browser slows an iframe that is out of view.
  iframe.style.cssText = 'position: fixed; inset: 0; width: 100%; height: 100%; border: 0; background: white';
  iframe.src = address;
  document.body.append(iframe);
  await nextReply();
  return (turn) => {
    document.querySelectorAll('iframe').forEach((each) => (each.style.zIndex = each === iframe ? 1 : 0));
    iframe.contentWindow.postMessage(turn, '*');
    return nextReply();
  };
}

await report(async () => {
  const contestants = [];
  for (const [name, address] of Object.entries(JSON.parse(query.get('contestants')))) {
    contestants.push({ name, takeTurn: await addContestant(address), replies: [] });
  }
  for (let turn = 0; turn < Number(query.get('turns')); turn++) {
    for (const { takeTurn, replies } of contestants) {
      replies.push(await takeTurn(turn));
    }
  }
  return Object.fromEntries(contestants.map(({ name, replies }) => [name, replies]));
});
