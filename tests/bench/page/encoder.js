// The least that any recorder could do, as a peer: it writes each call of the mix into a typed array, and
// never sends it. It checks and converts nothing, and keeps an object's id where the page can see it.
{
  const words = new Int32Array(2 ** 18);
  const floats = new Float32Array(words.buffer);
  const { prototype } = WebGLRenderingContext;
  let used = 0;
  let lastId = 0;

  function begin(opcode, length) {
    const at = used + length < words.length ? used : 0;
    used = at + length + 1;
    words[at] = opcode | length << 16;
    return at;
  }

  for (const name of ['createBuffer', 'createTexture', 'getUniformLocation']) {
    const create = prototype[name];
    prototype[name] = function (...args) {
      return Object.assign(create.apply(this, args), { id: ++lastId });
    };
  }

  const { uniformMatrix4fv, uniform4f, bindTexture } = prototype;
  const { bindBuffer, vertexAttribPointer, drawElements } = prototype;
  Object.assign(prototype, {
    uniformMatrix4fv(location, transpose, matrix) {
      uniformMatrix4fv.call(this, location, transpose, matrix);
      const at = begin(1, 2 + matrix.length);
      words[at + 1] = location.id;
      words[at + 2] = transpose ? 1 : 0;
      floats.set(matrix, at + 3);
    },
    uniform4f(location, x, y, z, w) {
      uniform4f.call(this, location, x, y, z, w);
      const at = begin(2, 5);
      words[at + 1] = location.id;
      floats[at + 2] = x;
      floats[at + 3] = y;
      floats[at + 4] = z;
      floats[at + 5] = w;
    },
    bindTexture(target, texture) {
      bindTexture.call(this, target, texture);
      const at = begin(3, 2);
      words[at + 1] = target;
      words[at + 2] = texture.id;
    },
    bindBuffer(target, buffer) {
      bindBuffer.call(this, target, buffer);
      const at = begin(4, 2);
      words[at + 1] = target;
      words[at + 2] = buffer.id;
    },
    vertexAttribPointer(index, size, type, normalized, stride, offset) {
      vertexAttribPointer.call(this, index, size, type, normalized, stride, offset);
      const at = begin(5, 6);
      words[at + 1] = index;
      words[at + 2] = size;
      words[at + 3] = type;
      words[at + 4] = normalized ? 1 : 0;
      words[at + 5] = stride;
      words[at + 6] = offset;
    },
    drawElements(mode, count, type, offset) {
      drawElements.call(this, mode, count, type, offset);
      const at = begin(6, 4);
      words[at + 1] = mode;
      words[at + 2] = count;
      words[at + 3] = type;
      words[at + 4] = offset;
    },
  });
}
