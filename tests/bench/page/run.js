// Prints what recording costs a page, as JSON.
// Options: [--rounds N] [--frames N] [--scene-frames N] [--scene NAME] [--no-peers]
import { parseArgs } from 'node:util';
import { measurePage } from './measure.js';

const names = ['rounds', 'frames', 'scene-frames', 'scene'];
const options = Object.fromEntries(names.map((name) => [name, { type: 'string' }]));
const { values } = parseArgs({ options: { ...options, 'no-peers': { type: 'boolean' } } });
const number = (name) => values[name] && Number(values[name]);

const results = await measurePage({
  rounds: number('rounds'),
  frames: number('frames'),
  sceneFrames: number('scene-frames'),
  scene: values.scene,
  peers: !values['no-peers'],
});
console.log(JSON.stringify(results, null, 2));
