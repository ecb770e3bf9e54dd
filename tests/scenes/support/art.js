// Textures that the scenes paint for themselves.

export function paintCanvas(width, height, paint) {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  // This keeps the canvas off the GPU, whose 2D shaders take a software renderer seconds to compile.
  paint(canvas.getContext('2d', { willReadFrequently: true }));
  return canvas;
}

/** The canvas as a decoded PNG in an image element. */
export async function toImage(canvas) {
  const image = Object.assign(new Image(), { src: canvas.toDataURL() });
  await image.decode();
  return image;
}

export function tiles(light, dark) {
  return paintCanvas(128, 128, (paint) => {
    paint.fillStyle = dark;
    paint.fillRect(0, 0, 128, 128);
    paint.fillStyle = light;
    for (const [x, y] of [[0, 0], [64, 64]]) {
      paint.beginPath();
      paint.roundRect(x + 3, y + 3, 58, 58, 10);
      paint.fill();
    }
  });
}

export function glow(colour) {
  return paintCanvas(64, 64, (paint) => {
    const gradient = paint.createRadialGradient(32, 32, 0, 32, 32, 32);
    gradient.addColorStop(0, '#ffffff');
    gradient.addColorStop(0.2, `${colour}cc`);
    gradient.addColorStop(1, `${colour}00`);
    paint.fillStyle = gradient;
    paint.fillRect(0, 0, 64, 64);
  });
}

/** Even steps through the colours, from top to bottom. */
export function verticalGradient(...colours) {
  return paintCanvas(4, 256, (paint) => {
    const gradient = paint.createLinearGradient(0, 0, 0, 256);
    colours.forEach((colour, index) => gradient.addColorStop(index / (colours.length - 1), colour));
    paint.fillStyle = gradient;
    paint.fillRect(0, 0, 4, 256);
  });
}

/** A well-spread number from 0 to 1 for each index; each `axis` gives another sequence. */
export function scatter(index, axis = 0) {
  return ((index + 1) * Math.sqrt([2, 3, 5, 7, 11][axis])) % 1;
}

/** Loads an engine that is not a module. */
export function loadScript(src) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement('script'), { src, onload, onerror }));
  });
}
