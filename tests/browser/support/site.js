// Folders for `glreel record` to serve. It follows no link out of a folder, so the files are copied.
import { once } from 'node:events';
import { cpSync, readFile } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { ROOT, scratchFolder } from './program.js';

const CONTENT_TYPES = { '.html': 'text/html', '.js': 'text/javascript' };

export const SCENES = ['raw', 'three', 'pixi', 'regl'];

const SCENE_FILES = {
  '.': 'tests/scenes',
  demo: 'tools/demo',
  'vendor/three.js': 'tests/node_modules/three/build/three.module.min.js',
  'vendor/pixi.js': 'tests/node_modules/pixi.js/dist/pixi.min.js',
  'vendor/regl.js': 'tests/node_modules/regl/dist/regl.min.js',
};

export const WEBGL2_SCENES = ['webgl2/three', 'webgl2/playcanvas', 'webgl2/pixi', 'webgl2/babylon'];

const WEBGL2_SCENE_FILES = {
  '.': 'tests/scenes',
  'vendor/three/three.module.js': 'tests/node_modules/three-webgl2/build/three.module.js',
  'vendor/three/three.core.js': 'tests/node_modules/three-webgl2/build/three.core.js',
  'vendor/three/postprocessing': 'tests/node_modules/three-webgl2/examples/jsm/postprocessing',
  'vendor/three/shaders': 'tests/node_modules/three-webgl2/examples/jsm/shaders',
  'vendor/playcanvas.js': 'tests/node_modules/playcanvas/build/playcanvas.min.mjs',
  'vendor/pixi-webgl2.js': 'tests/node_modules/pixi-webgl2/dist/pixi.min.mjs',
  'vendor/babylon.js': 'tests/node_modules/babylonjs/babylon.js',
};

/** `files` maps each place in the site to a file or folder of the project. */
export function buildSite(files, folder = scratchFolder()) {
  for (const [place, source] of Object.entries(files)) {
    cpSync(path.join(ROOT, source), path.join(folder, place), { recursive: true });
  }
  return folder;
}

/** The scenes with their engines. tests/scenes/main.js lists what the query can ask for. */
export function sceneSite(folder) {
  return buildSite(SCENE_FILES, folder);
}

export function webgl2SceneSite(folder) {
  return buildSite(WEBGL2_SCENE_FILES, folder);
}

/** Serves a folder on loopback without the shim. `routes` maps paths to handlers. Resolves to the server. */
export async function serveFolder(folder, routes = {}) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    if (routes[pathname]) {
      routes[pathname](request, response);
      return;
    }
    const file = path.join(folder, pathname.replace(/\/$/, '/index.html'));
    readFile(file, (error, content) => {
      const type = CONTENT_TYPES[path.extname(file)] ?? 'application/octet-stream';
      response.writeHead(error ? 404 : 200, { 'Content-Type': type }).end(content);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}
