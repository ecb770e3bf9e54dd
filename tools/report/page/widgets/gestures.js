// Dragging and the wheel, for what can be moved and zoomed.

const LEAST_DRAG = 4;
const WHEEL_PIXELS_TO_DOUBLE = 300;
const LINE_PIXELS = 33;

/**
 * A drag is not followed by a click. A finger scrolls as ever.
 * @param {HTMLElement} element
 * @param {object} listeners
 * @param {(across: number, down: number, event: PointerEvent) => void} listeners.dragged
 * @param {(factor: number, event: WheelEvent) => void} listeners.zoomed
 */
export function followGestures(element, { dragged, zoomed }) {
  /** @type {PointerEvent | undefined} */
  let last;
  let hasDragged = false;
  element.addEventListener('pointerdown', (event) => {
    last = event;
    hasDragged = false;
  });
  element.addEventListener('pointermove', (event) => {
    last = event.buttons ? last : undefined;
    const [across, down] = last ? [event.clientX - last.clientX, event.clientY - last.clientY] : [0, 0];
    if (last && (hasDragged || Math.hypot(across, down) >= LEAST_DRAG)) {
      hasDragged = true;
      last = event;
      element.setPointerCapture(event.pointerId);
      dragged(across, down, event);
    }
  });
  element.addEventListener('click', (event) => {
    if (hasDragged) {
      event.stopImmediatePropagation();
    }
  }, { capture: true });
  element.addEventListener('wheel', (event) => {
    event.preventDefault();
    zoomed(2 ** ((-event.deltaY * (event.deltaMode ? LINE_PIXELS : 1)) / WHEEL_PIXELS_TO_DOUBLE), event);
  }, { passive: false });
}
