// Makes taps, drags and pinches of what a mouse, a finger or a pen does on an element.

/** In pixels. A press that moves no further is a tap. */
const TAP_SLACK = 6;
const WHEEL_PIXELS_TO_DOUBLE = 240;
const PIXELS_A_WHEEL_LINE = 32;

/**
 * Points are in pixels from the element's corner.
 * @typedef {object} Gestures
 * @property {(point: Point) => void} tap
 * @property {(point: Point, by: Point) => void} drag
 * @property {(point: Point, factor: number, by: Point) => void} zoom about a moving point
 * @property {(point: Point | null) => void} hover
 * @property {boolean} [scrolls] if set, the wheel zooms only with Ctrl
 */

/**
 * @param {HTMLElement} element
 * @param {Gestures} gestures
 */
export function watchGestures(element, gestures) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let start = {x: 0, y: 0};
  /** @type {"tap" | "drag" | "pinch" | "scroll"} */
  let kind = "tap";

  /** @param {MouseEvent} event */
  const pointOf = (event) => {
    const box = element.getBoundingClientRect();
    return {x: event.clientX - box.x, y: event.clientY - box.y};
  };
  const canScroll = () => getComputedStyle(element).touchAction !== "none";
  const pinch = () => {
    const [a, b] = pressed.values();
    return {x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.hypot(a.x - b.x, a.y - b.y) || 1};
  };

  // A click leaves the keys to the page: no button keeps Space, and no grid takes the arrows.
  element.addEventListener("mousedown", (event) => event.preventDefault());
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    element.setPointerCapture(event.pointerId);
    start = pointOf(event);
    pressed.set(event.pointerId, start);
    kind = pressed.size > 1 ? "pinch" : "tap";
  });
  element.addEventListener("pointermove", (event) => {
    const point = pointOf(event);
    const last = pressed.get(event.pointerId);
    if (!last) {
      if (event.pointerType !== "touch") gestures.hover(point);
    } else if (pressed.size > 1) {
      const before = pinch();
      pressed.set(event.pointerId, point);
      const after = pinch();
      gestures.zoom(before, after.spread / before.spread, {
        x: after.x - before.x,
        y: after.y - before.y,
      });
    } else {
      const [across, down] = [point.x - start.x, point.y - start.y].map(Math.abs);
      // The browser takes a swipe for itself only after it has told of its first moves.
      const scrolls = event.pointerType === "touch" && down > across && canScroll();
      if (kind === "tap" && Math.hypot(across, down) > TAP_SLACK)
        kind = scrolls ? "scroll" : "drag";
      if (kind !== "drag") return;
      pressed.set(event.pointerId, point);
      gestures.drag(point, {x: point.x - last.x, y: point.y - last.y});
      gestures.hover(point);
    }
  });
  element.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && kind === "tap") gestures.tap(start);
  });
  element.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  element.addEventListener("pointerleave", () => gestures.hover(null));
  element.addEventListener(
    "wheel",
    (event) => {
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_A_WHEEL_LINE;
      const [across, down] = event.shiftKey
        ? [event.deltaX + event.deltaY, 0]
        : [event.deltaX, event.deltaY];
      if (gestures.scrolls && !event.ctrlKey && Math.abs(down) > Math.abs(across)) return;
      event.preventDefault();
      gestures.zoom(pointOf(event), 2 ** ((-down * unit) / WHEEL_PIXELS_TO_DOUBLE), {
        x: -across * unit,
        y: 0,
      });
    },
    {passive: false},
  );
}
