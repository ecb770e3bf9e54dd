// Runs the function `?case=NAME` of `cases/`. It gives the picture that the page read in each frame.
// With `&report` the result is posted, for a browser that nothing controls, and the reply says where to go.
import * as canvases from './cases/canvases.js';
import * as programs from './cases/programs.js';
import * as threads from './cases/threads.js';
import * as timing from './cases/timing.js';
import * as uploads from './cases/uploads.js';
import * as webgl2 from './cases/webgl2.js';
import { spyOnBuiltins } from './spy.js';
import { nextFrame } from './support/pictures.js';

const query = new URLSearchParams(location.search);
const cases = { ...canvases, ...programs, ...threads, ...timing, ...uploads, ...webgl2 };

if (query.has('spy')) {
  window.usedByShim = spyOnBuiltins();
}

window.result = cases[query.get('case')]().then(async (pictures) => {
  await nextFrame();
  await nextFrame();
  return pictures;
});

if (query.has('report')) {
  const outcome = await window.result.catch((error) => ({ error: `${error}\n${error.stack}` }));
  const reply = await fetch('/report', { method: 'POST', body: JSON.stringify(outcome) });
  location.replace(await reply.text());
}
