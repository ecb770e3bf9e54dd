// Compares glreel with Spector.js and Node.js on a frame of 2,000 draws. Prints JSON.
// Usage: node tests/bench/spector.js [--draws N] [--large]; --large also reads a file ten times the size.
import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync, rmSync, statSync, writeSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { launchChromium, openWatchedPage } from '../browser/support/chromium.js';
import { GLREEL } from '../browser/support/program.js';
import { recordPage } from '../browser/support/recording.js';
import { serveFolder } from '../browser/support/site.js';
import { scratchFile, spectorSite, withSpector } from '../spector/support/captures.js';
import { measure as measureProcess } from './support/process.js';

const RUNS = 3;
const LARGE_FACTOR = 10;
const PARSE = `const text = fs.readFileSync(process.argv[1], 'utf8');
  const start = process.cpuUsage();
  JSON.parse(text);
  const { user, system } = process.cpuUsage(start);
  console.log((user + system) / 1e6);`;

const { values: options } = parseArgs({
  options: { draws: { type: 'string', default: '2000' }, large: { type: 'boolean' } },
});
const round = (number) => Number(number.toPrecision(3));

function measure(...args) {
  const { cpu, megabytes } = measureProcess([GLREEL, ...args], { statuses: [0, 3], quiet: true });
  return { cpu_seconds: round(cpu), megabytes: round(megabytes) };
}

function median(run, by) {
  return Array.from({ length: RUNS }, run).sort((a, b) => by(a) - by(b))[RUNS >> 1];
}

async function browserCpuSeconds(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  await session.detach();
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

/** Records the frame, then has Spector capture it. The time leaves out loading and saving. */
async function useBrowser(file) {
  const browser = await launchChromium({ whole: true });
  const site = spectorSite();
  const server = await serveFolder(site);
  const openPage = (address, prepare) => openWatchedPage(browser, address, prepare);
  const query = `?scene=many&draws=${options.draws}`;
  const { trace } = await recordPage(openPage, site, query);
  const marks = [];
  const page = await openPage(`http://127.0.0.1:${server.address().port}/${query}`, async (opened) => {
    await withSpector(false)(opened);
    await opened.exposeFunction('beforeCapture', async () => marks.push(await browserCpuSeconds(browser)));
  });
  await page.evaluate(() => window.result);
  const seconds = (await browserCpuSeconds(browser)) - marks[0];
  const download = page.waitForEvent('download', { timeout: 0 });
  await page.evaluate(() => new window.SPECTOR.Spector().getResultUI().saveCapture(window.capture));
  await (await download).saveAs(file);
  await browser.close();
  server.close();
  return { trace, seconds };
}

function read(file) {
  const trace = scratchFile('reel');
  const result = {
    file_megabytes: round(statSync(file).size / 1e6),
    shaders: median(
      () => measure('shaders', file),
      (run) => run.cpu_seconds,
    ),
    import: measure('import', file, '-o', trace),
  };
  rmSync(trace);
  return result;
}

function readEnlarged(file) {
  const text = readFileSync(file);
  const first = text.indexOf('[', text.indexOf('"commands"')) + 1;
  const end = text.indexOf('\n    ]', first);
  const large = scratchFile('json');
  const descriptor = openSync(large, 'w');
  writeSync(descriptor, text.subarray(0, end));
  for (let copy = 1; copy < LARGE_FACTOR; copy++) {
    writeSync(descriptor, ',');
    writeSync(descriptor, text.subarray(first, end));
  }
  writeSync(descriptor, text.subarray(end));
  closeSync(descriptor);
  return read(large);
}

const file = scratchFile('json');
const { trace, seconds } = await useBrowser(file);
const exported = scratchFile('json');
const exporting = median(
  () => measure('export', trace, '-o', exported, '--force'),
  (run) => run.cpu_seconds,
);
const reading = read(file);
const parse = median(() => Number(spawnSync(process.execPath, ['-e', PARSE, file]).stdout), Number);
console.log(
  JSON.stringify({
    draws: Number(options.draws),
    spector_capture_cpu_seconds: round(seconds),
    export: { ...exporting, file_megabytes: round(statSync(exported).size / 1e6) },
    export_ratio: round(seconds / exporting.cpu_seconds),
    target_export_ratio: 10,
    ...reading,
    json_parse_cpu_seconds: round(parse),
    shaders_ratio: round(parse / reading.shaders.cpu_seconds),
    target_shaders_ratio: 1,
    target_megabytes: 100,
    large: options.large ? readEnlarged(file) : undefined,
  }),
);
