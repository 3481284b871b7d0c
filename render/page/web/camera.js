// Zooming and panning. All drawings share one camera, so each node shows the same tiles.
import {clamp} from "./format.js";
import {state, update} from "./state.js";

/** In pixels: zooming stops where a tile is this large. */
const LARGEST_PITCH = 160;

/** @type {Camera} */
export const ZOOMED_OUT = {scale: 1, x: 0.5, y: 0.5};

/**
 * Zoomed out, a drawing lies at the top of its canvas, in the middle. Zoomed in, it still covers
 * that box, so that it can be zoomed about any of its points.
 * @param {Drawing} drawing
 * @param {Size} canvas
 * @returns {Viewport}
 */
export function viewportOf(drawing, canvas) {
  const {left, top, bottom: below} = drawing.margins(canvas.width);
  const [right, bottom] = [canvas.width, canvas.height - below];
  const {width, height} = drawing.size;
  const fitted = Math.max(Math.min((right - left) / width, (bottom - top) / height), 1e-3);
  const {scale, x, y} = withinDrawing(state.camera);
  const pitch = fitted * scale;
  return {
    x: (left + right) / 2 - x * width * pitch,
    y: top + (height * fitted) / 2 - y * height * pitch,
    pitch,
    left,
    top,
    right,
    bottom,
  };
}

/** @param {Camera} camera */
function withinDrawing({scale, x, y}) {
  const edge = 0.5 / scale;
  return {scale, x: clamp(x, edge, 1 - edge), y: clamp(y, edge, 1 - edge)};
}

/**
 * Keeps what the pen paints within the viewport, until `pen.restore()`.
 * @param {CanvasRenderingContext2D} pen
 * @param {Viewport} viewport
 */
export function clipToViewport(pen, {left, top, right, bottom}) {
  pen.save();
  pen.beginPath();
  pen.rect(left, top, right - left, bottom - top);
  pen.clip();
}

/**
 * Zooms about a point of the canvas, and then pans.
 * @param {Drawing} drawing
 * @param {Size} canvas
 * @param {Point} point
 * @param {number} factor
 * @param {Point} by in pixels
 */
export function moveCamera(drawing, canvas, point, factor, by) {
  const before = viewportOf(drawing, canvas);
  const largest = Math.max(
    2,
    state.camera.scale,
    (state.camera.scale * LARGEST_PITCH) / before.pitch,
  );
  const scale = clamp(state.camera.scale * factor, 1, largest);
  const camera = withinDrawing(state.camera);
  const kept = camera.scale / scale;
  /** @type {(axis: "x" | "y", side: number) => number} */
  const centre = (axis, side) => {
    const length = side * before.pitch;
    const pointed = (point[axis] - before[axis]) / length;
    return pointed + (camera[axis] - pointed - by[axis] / length) * kept;
  };
  const {width, height} = drawing.size;
  update({camera: withinDrawing({scale, x: centre("x", width), y: centre("y", height)})});
}
