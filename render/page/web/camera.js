// Zooming and panning. All drawings share one camera, so each node shows the same tiles.
import {clamp} from "./format.js";
import {state, update} from "./state.js";

/** In pixels: zooming stops where a tile is this large. */
const LARGEST_PITCH = 160;

/** @type {Camera} */
export const ZOOMED_OUT = {scale: 1, x: 0.5, y: 0.5};

/**
 * @param {Drawing} drawing
 * @param {Size} canvas
 * @returns {Viewport}
 */
export function viewportOf(drawing, canvas, camera = state.camera) {
  const {left, top, bottom: below} = drawing.margins(canvas.width);
  const [right, bottom] = [canvas.width, canvas.height - below];
  const {width, height} = drawing.size;
  const pitch =
    Math.max(Math.min((right - left) / width, (bottom - top) / height), 1e-3) * camera.scale;
  /** @type {(low: number, high: number, length: number, centre: number) => number} */
  const corner = (low, high, length, centre) =>
    clamp((low + high) / 2 - centre * length, Math.min(high - length, low), low);
  const spare = right - left - width * pitch;
  return {
    x: spare > 0 ? left + spare / 2 : corner(left, right, width * pitch, camera.x),
    y: corner(top, bottom, height * pitch, camera.y),
    pitch,
    left,
    top,
    right,
    bottom,
  };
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
  const grown = scale / state.camera.scale;
  const [width, height] = [drawing.size.width, drawing.size.height].map(
    (side) => side * before.pitch * grown,
  );
  /** @type {(corner: Point) => Camera} */
  const cameraAt = ({x, y}) => ({
    scale,
    x: clamp(((before.left + before.right) / 2 - x) / width, 0, 1),
    y: clamp(((before.top + before.bottom) / 2 - y) / height, 0, 1),
  });
  const wanted = cameraAt({
    x: point.x + by.x - (point.x - before.x) * grown,
    y: point.y + by.y - (point.y - before.y) * grown,
  });
  // Taken back from the viewport, which stops at the drawing's edges.
  update({
    camera: scale > 1 ? cameraAt(viewportOf(drawing, canvas, wanted)) : ZOOMED_OUT,
  });
}
