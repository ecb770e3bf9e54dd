// Which pages of a Khronos suite to run.
import { readFileSync } from 'node:fs';
import path from 'node:path';

const SLOW_FOLDERS = /^(conformance\/(glsl|ogles)|deqp)\//;
const NEEDS_WEBGL2 = /--min-version\s+2/;
const SAMPLED_FOLDERS = /^deqp\/functional\/gles3\/.+\//;

function linesOf(file) {
  return readFileSync(file, 'utf8')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !/^(#|;|\/\/)/.test(line));
}

/**
 * The pages that the suite's own lists name, as pairs of a path within the suite and the first version of
 * WebGL that the page is for. A list's `--min-version` holds for all that it names.
 */
export function suitePages(suite, list = '00_test_list.txt', listVersion = 1) {
  return linesOf(path.join(suite, list)).flatMap((line) => {
    const name = line.split(/\s+/).find((word) => /\.(html|txt)$/.test(word));
    const version = NEEDS_WEBGL2.test(line) ? 2 : listVersion;
    if (!name || (version === 2 && /--max-version\s+1/.test(line))) {
      return [];
    }
    const entry = path.posix.join(path.posix.dirname(list), name);
    return entry.endsWith('.txt') ? suitePages(suite, entry, version) : [[entry, version]];
  });
}

/** Keeps the first page and every Nth after it of each folder below deqp/functional/gles3, and all others. */
export function sampleOf(pages, step) {
  const counts = new Map();
  return pages.filter((page) => {
    const folder = path.posix.dirname(page);
    const index = counts.get(folder) ?? 0;
    counts.set(folder, index + 1);
    return !SAMPLED_FOLDERS.test(page) || index % step === 0;
  });
}

/** From a file with a page on each line. When a status follows the page, only PASS counts. */
export function listedPages(file) {
  return linesOf(file)
    .map((line) => line.split(/\s+/))
    .filter(([page, status = 'PASS']) => page.endsWith('.html') && status === 'PASS')
    .map(([page]) => page);
}

/** Without repeats, and with the slow folders last so that a short run shows the most. */
export function inRunningOrder(pages) {
  const outside = pages.find((page) => path.isAbsolute(page) || page.split('/').includes('..'));
  if (outside) {
    throw new Error(`${outside} is not a path within the suite`);
  }
  return [...new Set(pages)].sort((a, b) => SLOW_FOLDERS.test(a) - SLOW_FOLDERS.test(b));
}

/** "attribs" for conformance/attribs/gl-vertex-attrib.html. Outside conformance/, two folders of the path. */
export function folderOf(page) {
  const [top, ...below] = path.posix.dirname(page).split('/');
  return top === 'conformance' && below.length > 0 ? below[0] : [top, ...below.slice(0, 1)].join('/');
}
