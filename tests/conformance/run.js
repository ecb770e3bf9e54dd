#!/usr/bin/env node
// Records each page of a Khronos WebGL conformance suite through the proxy, and checks its traces.
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { glreel } from '../browser/support/program.js';
import { Journal } from './journal.js';
import { folderOf, inRunningOrder, listedPages, sampleOf, suitePages } from './pages.js';
import { SuiteRecorder } from './record.js';

const HELP = `Usage: node tests/conformance/run.js SUITE --out DIR [options] [-- options of glreel check]

SUITE is sdk/tests or conformance-suites/1.0.3 of KhronosGroup/WebGL. A run resumes from what DIR holds.

  --out DIR        Holds traces/, pictures/, the pages' verdicts (pages.jsonl) and the checks (checks.jsonl)
  --list FILE      A page on each line; if a status follows, only PASS counts. Default: the suite's lists
  --only REGEX     Only the pages that match
  --webgl N        Only the pages for that version of WebGL: 1 or 2
  --sample N       Of each folder below deqp/functional/gles3, only the first page and every Nth after it
  --record WHICH   Which pages to record: new (the default), failed (and new), all or none
  --check WHICH    Which pages to check: the same choices
  --check-errors   Record the GL errors of every call, which is slow
  --swiftshader    Record on SwiftShader instead of the EGL driver
  --timeout N      The seconds that a page may take (default: 300)

A page that fails with the shim is run again without it, and is left out if it fails then too. Exits with 0
when every other page passes in the browser, and passes the check or has nothing to compare; else with 1.`;

const CHOICES = {
  new: (entry) => !entry,
  failed: (entry) => entry?.status !== 'pass',
  all: () => true,
  none: () => false,
};

function readSettings() {
  const words = process.argv.slice(2);
  const split = words.includes('--') ? words.indexOf('--') : words.length;
  const { values, positionals } = parseArgs({
    args: words.slice(0, split),
    allowPositionals: true,
    options: {
      out: { type: 'string' },
      list: { type: 'string' },
      only: { type: 'string', default: '' },
      webgl: { type: 'string' },
      sample: { type: 'string', default: '1' },
      record: { type: 'string', default: 'new' },
      check: { type: 'string', default: 'new' },
      'check-errors': { type: 'boolean', default: false },
      swiftshader: { type: 'boolean' },
      timeout: { type: 'string', default: '300' },
      help: { type: 'boolean' },
    },
  });
  const choicesAreKnown = [values.record, values.check].every((choice) => Object.hasOwn(CHOICES, choice));
  const { timeout, sample, webgl = '' } = values;
  const numbersAreValid = timeout > 0 && /^[1-9]\d*$/.test(sample) && /^[12]?$/.test(webgl);
  if (values.help || positionals.length !== 1 || !values.out || !choicesAreKnown || !numbersAreValid) {
    console[values.help ? 'log' : 'error'](HELP);
    process.exit(values.help ? 0 : 2);
  }
  return {
    ...values,
    suite: positionals[0],
    versions: new Map(suitePages(positionals[0])),
    renderer: values.swiftshader ? 'swiftshader' : 'llvmpipe',
    checkErrors: values['check-errors'],
    seconds: Number(values.timeout),
    checkOptions: words.slice(split + 1),
  };
}

function explainCheck({ verdict, message, differences }) {
  const [first] = differences;
  return first ? `frame ${first.frame}, call ${first.call}: ${first.message}` : `${verdict}: ${message}`;
}

/** A page that uses no WebGL, or in whose traces nothing can be compared, is `empty`. */
async function checkPage({ page, traces, usedWebgl, recordedAt }, { out, checkOptions }) {
  if (traces.length === 0) {
    const outcome = usedWebgl === false ? { status: 'empty' } : { status: 'fail', reason: 'it has no trace' };
    return { page, recordedAt, ...outcome };
  }
  const files = traces.map((trace) => path.join(out, trace));
  const pictures = path.join(out, 'pictures', path.dirname(page));
  const { stdout, stderr } = await glreel('check', ...files, '--out', pictures, '--json', ...checkOptions);
  if (!stdout) {
    throw new Error(stderr.trim());
  }
  const results = JSON.parse(stdout).traces;
  const bad = results.find(({ verdict }) => !['passed', 'unchecked'].includes(verdict));
  if (bad) {
    return { page, recordedAt, status: 'fail', reason: explainCheck(bad), results };
  }
  const status = results.some(({ verdict }) => verdict === 'passed') ? 'pass' : 'empty';
  return { page, recordedAt, status, results };
}

/** The page's latest recording, and its check unless that is of an earlier recording. */
function outcomeOf(page, journals) {
  const recording = journals.pages.get(page);
  const check = journals.checks.get(page);
  return { page, recording, check: check?.recordedAt === recording?.recordedAt ? check : undefined };
}

async function runPages(pages, journals, settings) {
  const recorder = new SuiteRecorder(settings);
  try {
    for (const [index, page] of pages.entries()) {
      const done = [];
      if (CHOICES[settings.record](journals.pages.get(page))) {
        journals.pages.add(await recorder.record(page));
        done.push(`page: ${journals.pages.get(page).status}`);
      }
      const { recording, check } = outcomeOf(page, journals);
      if (recording && CHOICES[settings.check](check)) {
        journals.checks.add(await checkPage(recording, settings));
        done.push(`check: ${journals.checks.get(page).status}`);
      }
      if (done.length > 0) {
        console.error(`[${index + 1}/${pages.length}] ${page}  ${done.join(', ')}`);
      }
    }
  } finally {
    await recorder.close();
  }
}

function failsBare({ recording }) {
  return recording?.bare !== undefined && recording.bare !== 'pass';
}

const COLUMNS = {
  Pages: () => true,
  'Pass with the shim': ({ recording }) => recording?.status === 'pass',
  'Pass the check': ({ check }) => check?.status === 'pass',
  'Nothing to compare': ({ check }) => check?.status === 'empty',
  'Fail the check': ({ check }) => check?.status === 'fail',
};

function printLine(text) {
  console.log(text.replace(/\p{Cc}/gu, ' '));
}

function printSummary(outcomes) {
  for (const { page, recording, check } of outcomes) {
    if (recording && recording.status !== 'pass') {
      printLine(`PAGE  ${page}: ${recording.status}: ${recording.messages[0] ?? 'it tested nothing'}`);
    }
    if (check?.status === 'fail') {
      printLine(`CHECK ${page}: ${check.reason}`);
    }
  }
  const printRow = (cells) => printLine(`| ${cells.join(' | ')} |`);
  const counts = (some) => Object.values(COLUMNS).map((counted) => some.filter(counted).length);
  console.log();
  printRow(['Folder', ...Object.keys(COLUMNS)]);
  printRow(['---', ...Object.keys(COLUMNS).map(() => '---:')]);
  for (const folder of [...new Set(outcomes.map(({ page }) => folderOf(page)))].sort()) {
    printRow([folder, ...counts(outcomes.filter(({ page }) => folderOf(page) === folder))]);
  }
  printRow(['All', ...counts(outcomes)]);
}

async function main() {
  const settings = readSettings();
  const known = settings.list ? listedPages(settings.list) : [...settings.versions.keys()];
  const { webgl, versions } = settings;
  const hasVersion = (page) => !webgl || Number(webgl) === (versions.get(page) ?? 1);
  const isChosen = (page) => hasVersion(page) && new RegExp(settings.only).test(page);
  const pages = inRunningOrder(sampleOf(known, Number(settings.sample)).filter(isChosen));
  if (pages.length === 0) {
    throw new Error('no page is chosen; look at --list and --only');
  }
  mkdirSync(settings.out, { recursive: true });
  const journals = {
    pages: new Journal(path.join(settings.out, 'pages.jsonl')),
    checks: new Journal(path.join(settings.out, 'checks.jsonl')),
  };
  await runPages(pages, journals, settings);
  const all = pages.map((page) => outcomeOf(page, journals));
  all.filter(failsBare).forEach(({ page }) => printLine(`BARE  ${page}: it fails without the shim too`));
  const outcomes = all.filter((outcome) => !failsBare(outcome));
  printSummary(outcomes);
  const isGood = ({ recording, check }) =>
    recording?.status === 'pass' && (check ? check.status !== 'fail' : settings.check === 'none');
  return outcomes.every(isGood) ? 0 : 1;
}

// At once, or the page that is running would be put down as a crash.
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, () => process.exit(2));
}

process.exitCode = await main().catch((error) => {
  console.error(`run.js: ${error.message}`);
  return 2;
});
