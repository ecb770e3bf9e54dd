// Runs the title that the query names. `window.result` resolves to what the title returns.
import { draw, feed, link, sample, shade, target, texture } from './scene.js';

const DERIVATIVES = '#extension GL_OES_standard_derivatives :';

/** Each makes one draw that needs the extension of its name, and only that. They leave no state behind. */
const USES = {
  ANGLE_instanced_arrays: (gl, extension) => extension.drawArraysInstancedANGLE(gl.TRIANGLES, 0, 3, 2),
  EXT_blend_minmax(gl, extension) {
    gl.enable(gl.BLEND);
    gl.blendEquation(extension.MAX_EXT);
    draw(gl);
    gl.disable(gl.BLEND);
  },
  EXT_frag_depth(gl) {
    shade(gl, 'vec4(gl_FragDepthEXT = 0.5)', '#extension GL_EXT_frag_depth : enable');
    draw(gl);
  },
  EXT_texture_filter_anisotropic(gl, extension) {
    sample(gl);
    texture(gl, 2);
    gl.texParameterf(gl.TEXTURE_2D, extension.TEXTURE_MAX_ANISOTROPY_EXT, 2);
    draw(gl);
  },
  OES_element_index_uint(gl) {
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array([0, 1, 2]), gl.STATIC_DRAW);
    gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_INT, 0);
  },
  OES_standard_derivatives(gl) {
    shade(gl, 'vec4(1)', `${DERIVATIVES} require`);
    draw(gl);
  },
  OES_texture_half_float(gl, extension) {
    sample(gl);
    texture(gl, 2, { type: extension.HALF_FLOAT_OES });
    draw(gl);
  },
  OES_vertex_array_object(gl, extension) {
    extension.bindVertexArrayOES(extension.createVertexArrayOES());
    feed(gl);
    draw(gl);
    extension.bindVertexArrayOES(null);
  },
  WEBGL_draw_buffers(gl) {
    target(gl, texture(gl, 2), texture(gl, 2));
    draw(gl);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  },
  WEBGL_multi_draw: (gl, extension) => extension.multiDrawArraysWEBGL(gl.TRIANGLES, [0], 0, [3], 0, 1),
};

const TITLES = {
  /** Asks for, makes and binds much, and draws with none of it. */
  idle(gl) {
    const extensions = new Map(gl.getSupportedExtensions().map((name) => [name, gl.getExtension(name)]));
    target(gl, texture(gl, 4096, { type: gl.FLOAT, filter: gl.LINEAR }));
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    shade(gl, 'vec4(dFdx(many[99].x))', `${DERIVATIVES} enable\nuniform vec4 many[100];`);
    gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_INT, 0);
    gl.blendEquation(extensions.get('EXT_blend_minmax').MIN_EXT);
    gl.enable(gl.STENCIL_TEST);
    shade(gl, 'vec4(1)', `${DERIVATIVES} enable\nuniform sampler2D unused;`);
    draw(gl);
  },

  extensions(gl) {
    for (const [name, use] of Object.entries(USES)) {
      shade(gl);
      use(gl, gl.getExtension(name));
    }
  },

  /** Two draws of four use the large things. */
  large(gl) {
    shade(gl);
    draw(gl);
    gl.drawArrays(gl.LINES, 0, 2);
    const varyings = 'varying vec4 nine[9];';
    const program = shade(gl, 'many[19] + nine[8] + texture2D(image, vec2(0))',
      `uniform vec4 many[20]; uniform sampler2D image; ${varyings}`,
      `attribute vec4 corner; attribute mat2 turn; uniform mat4 view; ${varyings}
      void main() { nine[8] = vec4(turn[0], turn[1]); gl_Position = view * corner; }`);
    gl.uniform1i(gl.getUniformLocation(program, 'image'), 5);
    gl.activeTexture(gl.TEXTURE5);
    texture(gl, 3000, { filter: gl.LINEAR });
    gl.vertexAttribPointer(0, 4, gl.UNSIGNED_BYTE, true, 0, 0);
    gl.enable(gl.BLEND);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
    gl.enable(gl.DEPTH_TEST);
    gl.depthMask(false);
    draw(gl);
    draw(gl);
  },

  floats(gl) {
    gl.getExtension('OES_texture_float');
    sample(gl);
    texture(gl, 2, { type: gl.FLOAT });
    draw(gl);
  },

  /** Takes what OES_texture_float brings with it, whatever it is told. */
  floatTarget(gl) {
    gl.getExtension('OES_texture_float');
    const isComplete = target(gl, texture(gl, 2, { type: gl.FLOAT }));
    shade(gl);
    gl.enable(gl.BLEND);
    draw(gl);
    const takesBytes = target(gl, texture(gl, 2));
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    draw(gl);
    return { isComplete, takesBytes };
  },

  asks(gl) {
    const limit = (name) => gl.getParameter(gl[name]);
    shade(gl);
    draw(gl);
    return {
      hasWebgl2: Boolean(document.createElement('canvas').getContext('webgl2')),
      extensions: gl.getSupportedExtensions(),
      hasFloats: Boolean(gl.getExtension('OES_texture_float')),
      drawBuffers: gl.getExtension('webgl_draw_buffers') && gl.getParameter(0x8824),
      antialias: gl.getContextAttributes().antialias,
      stencil: gl.getContextAttributes().stencil,
      size: limit('MAX_TEXTURE_SIZE'),
      units: limit('MAX_TEXTURE_IMAGE_UNITS'),
      vertexUnits: limit('MAX_VERTEX_TEXTURE_IMAGE_UNITS'),
      viewport: [...limit('MAX_VIEWPORT_DIMS')],
      points: limit('ALIASED_POINT_SIZE_RANGE')[1],
    };
  },

  webgl2(gl) {
    gl.getExtension('EXT_color_buffer_float');
    gl.bindVertexArray(gl.createVertexArray());
    feed(gl);
    const program = link(gl, `#version 300 es
      precision highp float; uniform Block { vec4 tints[3]; }; uniform highp sampler3D volume; out vec4 color;
      void main() { color = tints[2] * texture(volume, vec3(0)); }`,
    '#version 300 es\nin vec4 corner; void main() { gl_Position = corner; }');
    gl.uniformBlockBinding(program, 0, 2);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 2, gl.createBuffer());
    gl.bufferData(gl.UNIFORM_BUFFER, 48, gl.STATIC_DRAW);
    gl.bindTexture(gl.TEXTURE_3D, gl.createTexture());
    gl.texStorage3D(gl.TEXTURE_3D, 1, gl.RG8, 2, 2, 300);
    target(gl, texture(gl, 2, { type: gl.HALF_FLOAT, stored: gl.RGBA16F }));
    gl.drawArraysInstanced(gl.TRIANGLES, 0, 3, 2);
  },
};

async function run(name) {
  const gl = document.querySelector('canvas').getContext(name === 'webgl2' ? name : 'webgl', {
    stencil: name === 'asks',
  });
  await new Promise(requestAnimationFrame);
  feed(gl);
  const result = TITLES[name](gl);
  await new Promise(requestAnimationFrame);
  return result;
}

window.result = run(location.search.slice(1));
