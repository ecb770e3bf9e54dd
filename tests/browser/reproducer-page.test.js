// The page that `export --format html` writes, opened from a file in Chromium.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { BLUE, RED, frame, opening, picture } from '../support/frames.js';
import { NULL, call, enums, floats, json, string, tagged, words } from '../support/records.js';
import { traceOf } from '../support/traces.js';
import {
  GL, attach, buffer, cover, framebuffer, multisampled, program, texture, webgl2Page,
} from '../support/webgl2.js';
import { sharedChromium } from './support/chromium.js';
import { pagesSite } from './support/pages.js';
import { glreel, glreelJson, scratchFolder, scratchPath } from './support/program.js';
import { recordPage } from './support/recording.js';
import { exportPage, settle, tryPage, verdicts } from './tools/page.js';

const openPage = sharedChromium();
const site = pagesSite();

const GREEN = [0, 255, 0, 255];
const TINTED = 'uniform vec4 tint; out vec4 color; void main() { color = tint; }';

const end = (reference) => [call('present', reference), call('endFrame', 0, 0)];
const tinted = [program(10, TINTED), call('getUniformLocation', 10, string('tint'), 19)];
const tint = (colour) => call('uniform4f', 19, floats(...colour.map((level) => level / 255)));

async function openFile(t, file, prepare) {
  const page = await openPage(pathToFileURL(file).href, prepare);
  t.after(() => page.close());
  await settle(page);
  assert.deepEqual(page.failures, []);
  return page;
}

async function open(t, records, frames = 'last', prepare) {
  return openFile(t, await exportPage(await traceOf(records), frames, '--quick'), prepare);
}

function edit(file, from, to) {
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll(from, to));
}

async function press(page, key) {
  await page.keyboard.press(key);
  await settle(page);
}

/** In the page: the colour of each canvas on the stage. */
function stageColours() {
  return [...document.querySelectorAll('.stage canvas')].map((canvas) => {
    const copy = new OffscreenCanvas(1, 1).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    return [...copy.getImageData(0, 0, 1, 1).data];
  });
}

/** Loops, and gives the colours that the browser got to show, and how many canvases it took. */
async function loop(page, length) {
  await page.keyboard.press('l');
  const colours = new Set();
  const canvases = new Set();
  for (let round = 0; round < length; round++) {
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(resolve)));
    colours.add(String(await page.evaluate(stageColours)));
    canvases.add(await page.$eval('.stage canvas', (canvas) => (canvas.mark ??= Math.random())));
  }
  await press(page, 'l');
  return { colours: [...colours], canvases: canvases.size };
}

for (const name of ['resized', 'lostAndRestored', 'bothVersions', 'imagesAndCanvases']) {
  test(`a recording of the page for ${name} has the same pictures`, async () => {
    const { trace } = await recordPage(openPage, site, `?case=${name}`);
    await tryPage(trace, openPage, '0-');
  });
}

test('attribute locations and block indices are those of a browser that chose others', async (t) => {
  const vertex = 'in vec4 place, shade; out vec4 mask; void main() { gl_Position = place; mask = shade; }';
  const fragment = `uniform A { vec4 a; }; uniform B { vec4 b; }; in vec4 mask; out vec4 color;
    void main() { color = (a - b) * mask; }`;
  for (const [a, b] of [[0, 1], [1, 0]]) {
    const page = await open(t, [
      webgl2Page(4),
      program(10, fragment, vertex),
      call('getAttribLocation', 10, string('place'), 5),
      call('getAttribLocation', 10, string('shade'), 3),
      call('getUniformBlockIndex', 10, string('A'), a),
      call('getUniformBlockIndex', 10, string('B'), b),
      call('uniformBlockBinding', 10, a, 2),
      call('uniformBlockBinding', 10, b, 3),
      buffer(20, GL.UNIFORM_BUFFER, [1, 1, 1, 1]),
      call('bindBufferBase', GL.UNIFORM_BUFFER, 2, 20),
      buffer(21, GL.UNIFORM_BUFFER, [0, 1, 0, 0]),
      call('bindBufferBase', GL.UNIFORM_BUFFER, 3, 21),
      buffer(22, GL.ARRAY_BUFFER, [-1, -1, 3, -1, -1, 3]),
      call('vertexAttribPointer', 5, 2, GL.FLOAT, 0, 0, 0, 0),
      call('enableVertexAttribArray', 5),
      call('vertexAttrib4f', 3, floats(1, 1, 0, 1)),
      cover,
      end(picture(RED)),
    ]);
    assert.deepEqual(await verdicts(page), ['Identical']);
  }
});

test('text stays text, shaders stay readable, and nothing is loaded', async (t) => {
  const hostile = '</script><!-- <script>document.title = 1</script> `${alert(1)}` \\u0041 \u2028 é\r\0';
  const source = `// ${hostile}\nvoid main() { gl_FragColor = vec4(1); }`;
  const [, context] = opening({ renderer: hostile });
  const trace = await traceOf([
    call('page', json({ source: 'shim', title: hostile, userAgent: hostile })),
    context,
    call('createShader', GL.FRAGMENT_SHADER, 5),
    call('shaderSource', 5, string(source)),
    call('createProgram', 6),
    call('bindAttribLocation', 6, 0, string(hostile)),
    frame(RED),
  ]);
  const file = await exportPage(trace, 0);
  assert.match(readFileSync(file, 'utf8'), /^void main\(\) \{ gl_FragColor = vec4\(1\); \}`\);$/m);
  const requests = [];
  const page = await openFile(t, file, (opened) => {
    opened.on('request', (request) => requests.push(request.url()));
    return opened.addInitScript(() => {
      window.texts = [];
      for (const name of ['shaderSource', 'bindAttribLocation']) {
        WebGLRenderingContext.prototype[name] = (...args) => window.texts.push(args.at(-1));
      }
    });
  });
  assert.deepEqual(await page.evaluate(() => window.texts), [source, hostile]);
  assert.equal(await page.textContent('h1'), hostile.replace('\0', '\ufffd'));
  assert.deepEqual(await verdicts(page), ['Identical']);
  assert.deepEqual(requests, [pathToFileURL(file).href]);
});

test('a frame that builds on the one before it loops with the same picture', async (t) => {
  const page = await open(t, [
    webgl2Page(4),
    tinted,
    call('enable', GL.BLEND),
    call('blendFunc', GL.ONE, GL.ONE),
    tint([40, 0, 0, 255]),
    [40, 80].map((red) => [cover, end(picture([red, 0, 0, 255]))]),
  ]);
  const { colours, canvases } = await loop(page, 4);
  assert.deepEqual(colours, ['80,0,0,255']);
  assert.ok(canvases > 1);
  assert.deepEqual(await verdicts(page), ['Identical']);
});

test('a frame with a query and a fence loops in place, and times itself', async (t) => {
  const round = (sync) => [
    call('beginQuery', GL.ANY_SAMPLES_PASSED, 30),
    cover,
    call('endQuery', GL.ANY_SAMPLES_PASSED),
    call('getQueryParameter', 30, GL.QUERY_RESULT_AVAILABLE, tagged(2, words(0))),
    call('clientWaitSync', sync - 1, 0, 0, 0, GL.TIMEOUT_EXPIRED),
    call('deleteSync', sync - 1),
    call('fenceSync', GL.SYNC_GPU_COMMANDS_COMPLETE, 0, sync),
    end(picture(RED)),
  ];
  const fence = call('fenceSync', GL.SYNC_GPU_COMMANDS_COMPLETE, 0, 40);
  const start = [webgl2Page(4), tinted, tint(RED), call('createQuery', 30), fence];
  const page = await open(t, [start, round(41), round(42)]);
  assert.deepEqual(await loop(page, 4), { colours: [String(RED)], canvases: 1 });
  await press(page, 'm');
  assert.match(await page.innerText('.inspector'), /Median\s+[\d.]+ [nµm]?s[^]*Frames timed\s+[1-9]/);
  assert.deepEqual(page.messages.filter((message) => /INVALID/.test(message)), []);
  assert.deepEqual(await verdicts(page), ['Identical']);
});

test('it steps by frame and by draw, both ways, and shows a multisampled target', async (t) => {
  const page = await open(t, [
    webgl2Page(4),
    tinted,
    [tint(RED), cover, end(picture(RED))],
    [multisampled(20, 4), tint(GREEN), cover, call('bindFramebuffer', GL.FRAMEBUFFER, 0)],
    [tint(BLUE), cover, end(picture(BLUE))],
  ], '0-1');
  const after = async (key) => {
    await press(page, key);
    return [await page.textContent('footer span'), await page.evaluate(stageColours)];
  };
  assert.deepEqual(await after('ArrowLeft'), ['Frame 0', [RED]]);
  assert.deepEqual(await after('ArrowDown'), ['Frame 1, after call 22', [GREEN, RED]]);
  assert.deepEqual(await after('ArrowDown'), ['Frame 1, after call 25', [BLUE]]);
  assert.deepEqual(await after('ArrowUp'), ['Frame 1, after call 22', [GREEN, RED]]);
  assert.deepEqual(await after('ArrowRight'), ['Frame 1', [BLUE]]);
  assert.deepEqual(await verdicts(page), ['Identical']);
});

test('it counts and shows the pixels that differ', async (t) => {
  const frames = [247, 235].map((red) => frame(RED, picture(RED, [red, 0, 0, 255])));
  const page = await open(t, [opening(), frames], '0-1');
  assert.match(await page.innerText('.inspector'), /Different[^]*differ\s+1 \(6\.3%\)\s+Largest difference\s+20 levels/);
  await page.click('text="All"');
  assert.deepEqual(await page.evaluate(stageColours), [RED, RED, [21, 21, 21, 255]]);
  await press(page, 'ArrowLeft');
  assert.deepEqual(await verdicts(page), ['Close']);
});

test('a frame with only a digest is held to its hash, and then to its cells', async (t) => {
  const [opened] = opening();
  const context = call('createContext', 1, 11, 9, json({ attributes: { antialias: false } }));
  const file = await exportPage(await traceOf([opened, context, Array(5).fill(frame(RED, NULL))]), '0-');
  assert.match(await (await openFile(t, file)).innerText('.callout'), /Identical\s+.* a replay on /);

  edit(file, 'gl.clearColor(1, 0, 0, 1)', 'gl.clearColor(1, 0, 0.16, 1)');
  const text = await (await openFile(t, file)).innerText('.inspector');
  assert.match(text, /Cells that differ\s+4 \(100%\)\s+Largest difference\s+40 levels/);
});

test('--replace-shaders puts the edited shaders into the page', async (t) => {
  const trace = await traceOf([webgl2Page(4), tinted, tint(RED), cover, end(picture(RED))]);
  const folder = scratchFolder();
  await glreelJson('shaders', trace, '-o', folder);
  const fragment = readdirSync(folder, { recursive: true }).find((name) => name.endsWith('.frag'));
  edit(path.join(folder, fragment), 'color = tint', 'color = tint.grba');
  const page = await openFile(t, await exportPage(trace, 0, '--replace-shaders', folder));
  assert.deepEqual(await page.evaluate(stageColours), [GREEN]);
});

test('it names the extension and the limits that a browser lacks', async (t) => {
  const records = [
    webgl2Page(4, ['EXT_color_buffer_float', 'EXT_texture_norm16']),
    tinted,
    buffer(22, GL.UNIFORM_BUFFER, Buffer.alloc(1024)),
    call('bindBufferRange', GL.UNIFORM_BUFFER, 0, 22, 768, 0, 16, 0),
    [texture(20, GL.RGBA16F, 8), framebuffer(21), attach(20), cover, end(NULL)],
  ];
  const page = await open(t, records, 0, (opened) => opened.addInitScript(() => {
    const { getParameter } = WebGL2RenderingContext.prototype;
    Object.assign(WebGL2RenderingContext.prototype, {
      getExtension: () => null,
      getParameter(name) {
        const limits = { [this.MAX_TEXTURE_SIZE]: 4, [this.UNIFORM_BUFFER_OFFSET_ALIGNMENT]: 512 };
        return limits[name] ?? getParameter.call(this, name);
      },
    });
  }));
  assert.deepEqual(await verdicts(page), ['This browser lacks EXT_color_buffer_float',
    'A call raised INVALID_FRAMEBUFFER_OPERATION', 'MAX_TEXTURE_SIZE is 4 here',
    'UNIFORM_BUFFER_OFFSET_ALIGNMENT is 512 here', 'No reference']);
  assert.match(await page.textContent('details'), /used by no draw: EXT_texture_norm16\./);
});

test('stored pictures and the browser\'s clears ignore the state, and leave it as it was', async (t) => {
  const page = await open(t, [
    webgl2Page(4),
    tinted,
    [tint(BLUE), call('enable', GL.SCISSOR_TEST), call('scissor', 1, 2, 1, 1), call('colorMask', 1, 0, 1, 1)],
    [call('drawBuffers', enums(GL.NONE)), call('earlierPicture', picture(RED))],
    [call('drawBuffers', enums(GL.BACK)), cover, end(picture(RED, BLUE))],
    [call('discard'), cover, end(picture([0, 0, 0, 0], BLUE))],
  ], '0-1');
  assert.deepEqual(await verdicts(page), ['Identical']);
  assert.equal(await page.locator('.frames button.good').count(), 2);
});

test('the command keeps a file that exists, and refuses options of other formats', async () => {
  const trace = await traceOf([opening(), frame(RED)]);
  const file = scratchPath('bug.html', 'mine');
  const refusals = [[[], /exists/], [['--force', '--full'], /--format spector/], [['--force', '--frames', 7], /frame/]];
  for (const [options, message] of refusals) {
    const { status, stderr } = await glreel('export', trace, '--format', 'html', '-o', file, ...options);
    assert.equal(status, 2);
    assert.match(stderr, message);
    assert.equal(readFileSync(file, 'utf8'), 'mine');
  }
});
