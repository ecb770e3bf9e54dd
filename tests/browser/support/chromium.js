// Debian's Chromium without a GPU. Starting it costs far more than a page does, so share one among tests.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { after, before } from 'node:test';
import { scratchFolder } from './program.js';

const RENDERER_FLAGS = {
  // The same Mesa driver that the replayer uses, so that pictures are equal byte for byte.
  llvmpipe: ['--use-gl=angle', '--use-angle=gles-egl', '--ignore-gpu-blocklist', '--enable-gpu'],
  swiftshader: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
};

// The whole browser would start a renderer for the popups of its address bar, which no test sees.
const WHOLE_BROWSER_FLAG = '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,OptimizationHints';
// Debian's script gives the whole browser this one, so both draw 2D canvases in the same way.
const SHELL_FLAG = '--enable-gpu-rasterization';

export const CHROMIUM_ENVIRONMENT = { ...process.env, EGL_PLATFORM: 'surfaceless' };

function searchPath(...names) {
  const folders = process.env.PATH.split(path.delimiter);
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(existsSync);
}

export function findProgram(...names) {
  const found = searchPath(...names);
  if (!found) {
    throw new Error(`${names[0]} is not on the PATH; the browser tests need it`);
  }
  return found;
}

export function chromiumPath() {
  return process.env.CHROMIUM ?? findProgram('chromium', 'chromium-browser', 'google-chrome');
}

/** The same engine with no tab strip or address bar to draw, so that a page costs a third as much. */
export function headlessShellPath() {
  return process.env.CHROMIUM ?? searchPath('chromium-headless-shell') ?? chromiumPath();
}

/** Flags for a browser that draws with the renderer and can reach nothing but loopback. */
export function chromiumFlags(renderer = 'llvmpipe') {
  return [
    ...RENDERER_FLAGS[renderer],
    '--disable-background-networking',
    '--disable-component-update',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
    '--autoplay-policy=no-user-gesture-required',
  ];
}

/** The program and arguments that open an address in a headless browser that nothing controls. */
export function plainChromiumCommand(address, renderer) {
  return [
    chromiumPath(),
    ...chromiumFlags(renderer),
    ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
    '--headless=new',
    WHOLE_BROWSER_FLAG,
    '--no-first-run',
    '--disable-dev-shm-usage',
    `--user-data-dir=${scratchFolder()}`,
    address,
  ];
}

/**
 * Resolves to a Playwright browser. `renderer` is llvmpipe or swiftshader. `whole` asks for the browser that
 * players have in place of the headless shell, for a test of its permissions, storage or input devices.
 */
export async function launchChromium({ renderer, whole = false, flags = [] } = {}) {
  // Loading Playwright takes most of a second, which a file that only needs a path or flags is spared.
  const { chromium } = await import('playwright-core');
  return chromium.launch({
    executablePath: whole ? chromiumPath() : headlessShellPath(),
    args: [whole ? WHOLE_BROWSER_FLAG : SHELL_FLAG, ...chromiumFlags(renderer), ...flags],
    chromiumSandbox: process.getuid() !== 0,
    env: CHROMIUM_ENVIRONMENT,
  });
}

/**
 * One browser for all tests of a file. The returned function opens a page in it, and resolves to the
 * Playwright page, which also has `messages` (its console's warnings and errors) and `failures` (its
 * uncaught exceptions). `prepare(page)` runs before the page is loaded.
 */
export function sharedChromium(options) {
  let browser;
  let context;
  before(async () => {
    browser = await launchChromium(options);
    context = await browser.newContext({ viewport: { width: 640, height: 400 } });
  });
  after(() => browser?.close());
  return (address, prepare) => openWatchedPage(context, address, prepare);
}

/** Opens a page as `sharedChromium` does, in a browser or a browser context of the caller's own. */
export async function openWatchedPage(context, address, prepare) {
  const page = await watchedPage(context);
  await prepare?.(page);
  await page.goto(address);
  return page;
}

async function watchedPage(context) {
  const page = Object.assign(await context.newPage(), { messages: [], failures: [] });
  page.on('console', (message) => {
    if (['warning', 'error'].includes(message.type())) {
      page.messages.push(message.text());
    }
  });
  page.on('pageerror', (error) => page.failures.push(error.message));
  return page;
}
