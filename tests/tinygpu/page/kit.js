// What the tiles draw with.
export const TILE = 64;
export const SQUARE = [[-1, -1], [1, -1], [-1, 1], [1, 1]];

const EXTENSIONS = [
  'ANGLE_instanced_arrays', 'EXT_blend_minmax', 'EXT_color_buffer_half_float', 'EXT_frag_depth',
  'OES_element_index_uint', 'OES_standard_derivatives', 'OES_texture_float', 'OES_texture_float_linear',
  'OES_texture_half_float', 'WEBGL_color_buffer_float', 'WEBGL_depth_texture', 'WEBGL_draw_buffers',
];
const DECLARATIONS = `precision highp float; varying vec4 v; uniform vec4 u, list[4];
  uniform highp sampler2D image, other; uniform highp samplerCube cube;`;

export function range(count) {
  return Array.from({ length: count }, (_, index) => index);
}

/** Bytes with no pattern, and the same in every run. */
export function noise(count, seed = 0) {
  return Uint8Array.from(range(count), (index) => Math.imul((index + seed + 7) ** 2, 0x9e3779b1) >>> 24);
}

function link(gl, vertex, fragment, extension) {
  const program = gl.createProgram();
  const directive = extension ? `#extension ${extension} : require\n` : '';
  for (const [type, source] of [
    [gl.VERTEX_SHADER, `${DECLARATIONS} attribute vec4 a, b; void main() { gl_Position = v = a; ${vertex} }`],
    [gl.FRAGMENT_SHADER, `${directive}${DECLARATIONS} void main() { ${fragment} }`],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.bindAttribLocation(program, 0, 'a');
  gl.bindAttribLocation(program, 1, 'b');
  gl.linkProgram(program);
  return program;
}

export function createKit(gl) {
  const programs = new Map();
  let origin;
  const kit = {
    ...Object.fromEntries(EXTENSIONS.map((name) => [name, gl.getExtension(name)])),

    /** Undoes what the last tile may have set. */
    startTile(x, y) {
      origin = [x, y];
      const switches = [gl.BLEND, gl.CULL_FACE, gl.DEPTH_TEST, gl.POLYGON_OFFSET_FILL, gl.STENCIL_TEST];
      switches.forEach((name) => gl.disable(name));
      gl.disableVertexAttribArray(1);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      gl.enable(gl.SCISSOR_TEST);
      kit.cell(0, 1);
      gl.scissor(x, y, TILE, TILE);
      gl.clearColor(0.1, 0.1, 0.2, 1);
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    },

    /** Sets the viewport and the scissor box to one cell of a grid in the tile. */
    cell(index, columns) {
      const size = TILE / columns;
      const [column, row] = [index % columns, Math.floor(index / columns)];
      const area = [origin[0] + column * size, origin[1] + row * size, size, size];
      gl.viewport(...area);
      gl.scissor(...area);
    },

    /**
     * The shaders are statements. They have attributes a and b, a varying v that starts as a, and the
     * uniforms of DECLARATIONS.
     */
    use({ vertex = '', fragment = 'gl_FragColor = u;', extension, u = [0, 0, 0, 0], list }) {
      const key = vertex + fragment;
      programs.set(key, programs.get(key) ?? link(gl, vertex, fragment, extension));
      const program = programs.get(key);
      gl.useProgram(program);
      gl.uniform4fv(gl.getUniformLocation(program, 'u'), u);
      gl.uniform1i(gl.getUniformLocation(program, 'other'), 1);
      if (list) {
        gl.uniform4fv(gl.getUniformLocation(program, 'list'), list.flat());
      }
    },

    attribute(location, data, size, type = gl.FLOAT, normalized = false, stride = 0, offset = 0) {
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, data.byteLength, gl.STATIC_DRAW);
      gl.bufferSubData(gl.ARRAY_BUFFER, 0, data);
      gl.vertexAttribPointer(location, size, type, normalized, stride, offset);
      gl.enableVertexAttribArray(location);
    },

    /** Takes what `use` does. `a` and `b` are lists of vectors; by default it fills the viewport. */
    draw({ mode = gl.TRIANGLE_STRIP, a = SQUARE, b, ...shaders }) {
      kit.use(shaders);
      kit.attribute(0, new Float32Array(a.flat()), a[0].length);
      if (b) {
        kit.attribute(1, new Float32Array(b.flat()), b[0].length);
      }
      gl.drawArrays(mode, 0, a.length);
    },

    texture(filter = gl.NEAREST, target = gl.TEXTURE_2D) {
      const texture = gl.createTexture();
      gl.bindTexture(target, texture);
      gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, filter);
      gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, filter === gl.NEAREST ? filter : gl.LINEAR);
      return texture;
    },

    image(size, data, { format = gl.RGBA, type = gl.UNSIGNED_BYTE, target = gl.TEXTURE_2D, level = 0 } = {}) {
      gl.texImage2D(target, level, format, size, size, 0, format, type, data);
    },

    /** Binds a new framebuffer, and gives its 16x16 texture for each `[attachment, format, type]`. */
    framebuffer(...attachments) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
      gl.viewport(0, 0, 16, 16);
      gl.scissor(0, 0, 16, 16);
      return attachments.map(([attachment, format, type]) => {
        const texture = kit.texture();
        kit.image(16, null, { format, type });
        gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0);
        return texture;
      });
    },

    /** Shows a texture in a cell of the tile, times `scale`, with its alpha in the upper half. */
    show(texture, index, columns, scale = 1) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
      gl.bindTexture(gl.TEXTURE_2D, texture);
      kit.cell(index, columns);
      const fragment = `vec4 texel = texture2D(image, v.xy * 0.5 + 0.5) * u.x;
        gl_FragColor = vec4(v.y > 0.0 ? texel.aaa : texel.rgb, 1.0);`;
      kit.draw({ fragment, u: [scale, 0, 0, 0] });
    },
  };
  return kit;
}
