// A draw's vertices before and after its vertex shader, as wireframes and as a table.
import { button, choice, fill, h, latestOnly, menu, notice, stepper } from '../dom.js';
import { count, plural } from '../format.js';
import { Mesh, RESTART } from '../mesh.js';
import { paint } from '../patches.js';
import { modelScene, targetScene } from '../scenes.js';
import { callCode } from '../widgets/code.js';
import { StepList } from '../widgets/steps.js';
import { VertexTable } from '../widgets/vertex-table.js';
import { Wireframe } from '../widgets/wireframe.js';

/** @type {Record<string, (mesh: Mesh) => import('../mesh.js').Column[]>} */
const COLUMNS = {
  Both: ({ inputs, outputs }) => [...inputs, ...outputs],
  Inputs: ({ inputs }) => inputs,
  Outputs: ({ outputs }) => outputs,
};

/** It outlasts a view, so that it stays as set from frame to frame. */
let shownColumns = 0;

/**
 * The attributes that differ by vertex, with the likeliest positions first.
 * @param {Mesh} mesh
 */
function placesOf({ inputs }) {
  /** @param {import('../mesh.js').Column} column */
  const rank = ({ name, components }) => 4 * Number(/pos/i.test(name)) + 2 * Number(/vert/i.test(name)) +
    Number(components > 1) - 2 * Number(/normal|colou?r|uv|texcoord/i.test(name));
  return inputs.filter((column) => column.isPerVertex).sort((a, b) => rank(b) - rank(a));
}

/**
 * Says where the vertices are that cannot be seen, which is the usual cause of a draw that shows nothing.
 * @param {Mesh[]} meshes
 */
function describeFates(meshes) {
  const fates = { 'not finite': 0, 'behind the eye': 0, 'outside the view': 0 };
  let total = 0;
  for (const { values } of meshes.flatMap(({ outputs }) => outputs.slice(0, 1))) {
    for (let at = 0; at < values.length; at += 4, total++) {
      const [x, y, z, w] = [values[at], values[at + 1], values[at + 2], values[at + 3]];
      if (!Number.isFinite(x + y + z + w)) {
        fates['not finite']++;
      } else if (w <= 0) {
        fates['behind the eye']++;
      } else if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > w) {
        fates['outside the view']++;
      }
    }
  }
  const found = Object.entries(fates).filter(([, amount]) => amount > 0);
  return [plural(total, 'vertex', 'vertices'), ...found.map(([fate, amount]) => `${count(amount)} ${fate}`)]
    .join(' · ');
}

/**
 * What the report had no room for.
 * @param {StepGeometry} geometry
 * @param {Mesh | undefined} mesh
 */
function cutsOf({ parts, part_count: partCount }, mesh) {
  if (!mesh) {
    return [];
  }
  const { part, outputs } = mesh;
  const varyingRows = outputs[1] && outputs[1].values.length / outputs[1].components;
  return [
    parts.length < partCount && `${count(parts.length)} of this call's ${count(partCount)} draws`,
    part.kept_count < part.count &&
      `the first ${count(part.kept_count)} of ${count(part.count)} ${part.elements ? 'indices' : 'vertices'}`,
    part.kept_instances < part.instances &&
      `${count(part.kept_instances)} of ${count(part.instances)} instances`,
    varyingRows < part.rows * part.kept_instances &&
      `outputs other than gl_Position for the first ${plural(varyingRows, 'vertex', 'vertices')}`,
    part.lacks_outputs && `only the first ${count(outputs.length)} outputs`,
  ].filter(Boolean);
}

/** @param {StepGeometry} geometry */
function whyEmpty({ part_count: partCount, unreadable }) {
  if (partCount === 0) {
    return 'This call drew nothing.';
  }
  return unreadable
    ? 'The back end cannot read vertices back: that takes one with WebGL 2.'
    : 'The report holds none of the vertices of this draw.';
}

class GeometryView {
  /** @type {StepGeometry} */
  #geometry = { parts: [], part_count: 0, unreadable: false };
  /** @type {Mesh[]} */
  #meshes = [];
  /** What the table shows and selects. */
  #chosen = { part: 0, instance: 0, element: 0 };
  #title = h('div.title');
  #attribute = h('span');
  #fates = h('span.caption.title');
  #choosers = h('div.title.links');
  #limits = h('footer.bar.limit');
  #before = new Wireframe('The model', ({ vertex }) =>
    this.#pick(this.#chosen.part, this.#chosen.instance, vertex));
  #after = new Wireframe('What the vertex shader gives', ({ mesh, vertex }) =>
    this.#pick(this.#meshes.indexOf(mesh), Math.floor(vertex / mesh.part.rows), vertex % mesh.part.rows));
  #table = new VertexTable((element) => this.#mark(element));

  /**
   * @param {import('../reader.js').Reader} reader
   * @param {import('../frame.js').Frame} frame
   * @param {ShaderBlock} shaders
   */
  constructor(reader, frame, shaders) {
    this.reader = reader;
    this.frame = frame;
    const steps = new StepList(reader, frame, shaders, {
      onlyDraws: true,
      selected: () => update(),
      opened: () => reader.go({ view: 'draws' }),
    });
    const columns = choice(Object.keys(COLUMNS), shownColumns, (index) => {
      shownColumns = index;
      this.#showTable();
    });
    const fitMesh = button('button', () => this.#after.fitVertices(), 'Mesh');
    const both = [this.#before, this.#after];
    this.element = h('div.panes.with-list.geometry',
      steps.element,
      h('div.pane',
        h('div.wireframes',
          h('figure.pane',
            h('figcaption.bar', h('b', 'Before the shader'), this.#attribute, h('span.title'),
              h('div.choice', button('button', () => this.#before.fit(), 'Fit'))),
            this.#before.element),
          h('figure.pane',
            h('figcaption.bar', h('b', 'After'), this.#fates,
              h('div.choice', button('button', () => this.#after.fit(), 'Target'), fitMesh)),
            this.#after.element)),
        h('header.bar', this.#title, this.#choosers, columns.element),
        this.#table.element,
        this.#limits));
    this.keys = {
      ...steps.keys,
      '+': () => both.forEach((each) => each.zoom(2)),
      '=': () => both.forEach((each) => each.zoom(2)),
      '-': () => both.forEach((each) => each.zoom(0.5)),
      0: () => both.forEach((each) => each.fit()),
      m: () => fitMesh.click(),
      p: () => this.#table.element.focus(),
    };
    const update = latestOnly(this.element, () => this.#show(steps.step));
    steps.start();
  }

  /** @param {number} step */
  async #show(step) {
    const { frame } = this;
    const call = /** @type {Call} */ (frame.call(frame.steps[step].call));
    const [target] = frame.targetsOf(step);
    const geometry = await frame.geometryOf(step);
    const meshes = await Promise.all(geometry.parts.map(Mesh.load));
    const parameters = (await frame.stateOf(step))?.parameters;
    const shot = await frame.pictureOf(step, target ?? -1);
    const picture = shot && document.createElement('canvas');
    if (picture) {
      paint(picture, shot.pixels);
    }
    [this.#geometry, this.#meshes] = [geometry, meshes];
    fill(this.#title, callCode(call)).title = call.text;
    const obstacle = meshes[0]?.part.obstacle;
    const fates = meshes.length > 0 && !obstacle ? describeFates(meshes) : '';
    fill(this.#fates, fates).title = fates;
    if (meshes.length === 0 || obstacle) {
      this.#after.show(obstacle ? `The outputs are not known: ${obstacle}.` : whyEmpty(geometry));
    } else {
      const { width = 1, height = 1 } = frame.targets[target] ?? {};
      const known = parameters ?? { VIEWPORT: [0, 0, width, height] };
      this.#after.show(targetScene(meshes, known, frame.targets[target], picture));
    }
    this.#showPart(0);
  }

  /** @param {number} part */
  #showPart(part) {
    const mesh = this.#meshes[part];
    const places = mesh ? placesOf(mesh) : [];
    /** @param {number} index */
    const showModel = (index) => {
      const why = mesh ? 'No attribute differs from vertex to vertex.' : whyEmpty(this.#geometry);
      this.#before.show(places[index] ? modelScene(mesh, places[index]) : why);
      this.#mark(this.#chosen.element);
    };
    this.#chosen = { part, instance: 0, element: 0 };
    const names = places.map(({ name }) => name);
    fill(this.#attribute, names.length > 0 && menu('Attribute', names, 0, showModel));
    showModel(0);
    this.#showChoosers();
    this.#showTable();
    this.#showLimits(mesh);
  }

  #showChoosers() {
    const { part, instance } = this.#chosen;
    const instances = this.#meshes[part]?.part.kept_instances ?? 0;
    fill(this.#choosers,
      this.#meshes.length > 1 && stepper('Draw', part, this.#meshes.length, (index) => {
        this.#showPart(index);
        this.#choosers.querySelector('input')?.focus();
      }),
      instances > 1 && stepper('Instance', instance, instances, (index) => {
        this.#chosen.instance = index;
        this.#showTable();
      }));
  }

  /** @param {Mesh | undefined} mesh */
  #showLimits(mesh) {
    const cuts = cutsOf(this.#geometry, mesh);
    const isCut = cuts.length > 0 || (!mesh && this.#geometry.part_count > 0 && !this.#geometry.unreadable);
    this.#limits.hidden = !isCut;
    fill(this.#limits, h('p',
      cuts.length > 0 && `To stay small, the report holds ${cuts.join(', and ')}. `,
      this.reader.adviseAlone()));
  }

  #showTable() {
    const mesh = this.#meshes[this.#chosen.part];
    this.#table.element.hidden = !mesh;
    if (mesh) {
      this.#table.show(mesh, Object.values(COLUMNS)[shownColumns](mesh), this.#chosen);
    }
  }

  /** @param {number} part @param {number} instance @param {number} row */
  #pick(part, instance, row) {
    if (part !== this.#chosen.part) {
      this.#showPart(part);
    }
    this.#chosen = { part, instance, element: this.#meshes[part].elements.indexOf(row) };
    this.#showChoosers();
    this.#showTable();
  }

  /** @param {number} element */
  #mark(element) {
    const mesh = this.#meshes[this.#chosen.part];
    const row = mesh?.elements[element] ?? RESTART;
    this.#chosen.element = element;
    const isVertex = row !== RESTART;
    this.#before.mark(isVertex ? { mesh, vertex: row } : undefined);
    this.#after.mark(isVertex ? { mesh, vertex: this.#chosen.instance * mesh.part.rows + row } : undefined);
  }
}

/** @param {import('../reader.js').Reader} reader @param {import('../frame.js').Frame} frame */
export async function geometryView(reader, frame) {
  return frame.calls.some(({ kind }) => kind === 'draw')
    ? new GeometryView(reader, frame, await reader.shaders())
    : { element: notice('This frame has no draw') };
}
