// Paints one cell, as render/draw/painter.c does for a movie.
import {colorNumber, colorOn, colors, setFont, smallText, snap} from "./dom.js";
import {clamp} from "./format.js";

/** In pixels. A smaller cell has no room for the shape of a mark, and takes its colour instead. */
const MARKED_SIDE = 6;

/**
 * The part of a grid's cell that is filled, on the screen's own pixels.
 * @param {number} x of its corner
 * @param {number} y
 * @param {number} pitch
 */
export function cellBox(x, y, pitch) {
  const gap = snap(pitch < 4 ? 0 : pitch < 8 ? 0.6 : pitch < 24 ? 1 : pitch / 16);
  return {
    x: snap(x),
    y: snap(y),
    width: snap(x + pitch) - snap(x) - gap,
    height: snap(y + pitch) - snap(y) - gap,
  };
}

/**
 * @param {Point & Size} box
 * @param {number} by on each side
 */
export function growBox({x, y, width, height}, by) {
  return {x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by};
}

/** @param {CellStyle} style Of a mark that colours its whole cell. */
function tintOpacity({glow, strength = 1}) {
  return strength * (glow ? 0.25 : 0.7);
}

/**
 * The one colour of a cell that is too small for more, as 0xRRGGBB.
 * @param {CellStyle} style
 */
export function cellAsPixel(style) {
  const tint = style.glow || style.cross || style.ring;
  const fill = colorNumber(style.fill);
  if (!tint) return fill;
  const over = colorNumber(tint);
  const opacity = tintOpacity(style);
  let blend = 0;
  for (let shift = 0; shift <= 16; shift += 8) {
    const under = (fill >> shift) & 255;
    blend |= Math.round(under + (((over >> shift) & 255) - under) * opacity) << shift;
  }
  return blend;
}

/**
 * A line along the inside of the box.
 * @param {CanvasRenderingContext2D} pen
 * @param {Point & Size} box
 * @param {number} thickness
 * @param {string} color
 */
export function outlineBox(pen, {x, y, width, height}, thickness, color) {
  pen.strokeStyle = color;
  pen.lineWidth = thickness;
  pen.strokeRect(x + thickness / 2, y + thickness / 2, width - thickness, height - thickness);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point & Size} box
 * @param {number[][]} lines each is x and y of two points, as shares of the box
 */
function strokeWithin(pen, {x, y, width, height}, lines) {
  pen.beginPath();
  for (const [fromX, fromY, toX, toY] of lines) {
    pen.moveTo(x + fromX * width, y + fromY * height);
    pen.lineTo(x + toX * width, y + toY * height);
  }
  pen.stroke();
}

/**
 * @param {number} side of the cell
 * @param {CellStyle} style
 */
export function ringThickness(side, {thick, label}) {
  return Math.max(1, snap(Math.min(side, label ? 27 : 48) / (thick ? 6 : 9)));
}

/**
 * A number with its unit beside it, or under it. One that does not fit is left out whole.
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} centre
 * @param {number} room the side of the square within the cell's ring
 * @param {string} label
 */
function paintLabel(pen, {x, y}, room, label) {
  const size = Math.floor(Math.min(room, clamp(room / 6, smallText(), 1.5 * smallText())));
  setFont(pen, size);
  pen.textAlign = "center";
  /** @param {string} line */
  const widthOf = (line) => pen.measureText(line).width;
  const lines = widthOf(label) > room && room >= 2 * size ? label.split(" ") : [label];
  // It may be squeezed a little, so that the largest numbers are not the first to go.
  if (size < 0.8 * smallText() || lines.some((line) => widthOf(line) > 1.4 * room)) return;
  lines.forEach((line, i) =>
    pen.fillText(line, x, y + 0.5 + (i - (lines.length - 1) / 2) * size, room),
  );
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point & Size} box
 * @param {CellStyle} style
 */
function paintEventMarks(pen, box, style) {
  const side = box.width;
  const tint = style.glow || (side < MARKED_SIDE && (style.cross || style.ring));
  pen.globalAlpha = style.strength === undefined ? 1 : style.strength;
  if (tint) {
    pen.globalAlpha = tintOpacity(style);
    pen.fillStyle = tint;
    pen.fillRect(box.x, box.y, box.width, box.height);
  } else if (style.ring) {
    if (style.broken) pen.setLineDash([side / 5, side / 7]);
    outlineBox(pen, box, ringThickness(side, style), style.ring);
    pen.setLineDash([]);
  }
  if (style.cross && !tint) {
    pen.strokeStyle = style.cross;
    pen.lineWidth = Math.max(1.2, side / 9);
    strokeWithin(pen, box, [
      [0.24, 0.24, 0.76, 0.76],
      [0.76, 0.24, 0.24, 0.76],
    ]);
  }
  pen.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point & Size} box
 * @param {CellStyle} style
 */
function paintContent(pen, box, style) {
  const side = box.width;
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  pen.fillStyle = colorOn(style.fill);
  if (style.square) {
    pen.fillRect(x - side / 5, y - side / 5, side / 2.5, side / 2.5);
  } else if (style.dot) {
    pen.beginPath();
    pen.arc(x, y, side / 7, 0, 2 * Math.PI);
    pen.fill();
  } else if (style.label) {
    paintLabel(pen, {x, y}, side - 2 * ringThickness(side, style) - 2, style.label);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point & Size} whole
 * @param {CellStyle} style
 */
export function paintCell(pen, whole, style) {
  const inset =
    style.shrink && whole.width >= MARKED_SIDE ? snap((whole.width * style.shrink) / 2) : 0;
  const box = inset ? growBox(whole, -inset) : whole;
  pen.fillStyle = style.fill;
  pen.fillRect(box.x, box.y, box.width, box.height);
  if (style.corner) {
    pen.fillStyle = style.corner;
    pen.beginPath();
    pen.moveTo(box.x + box.width, box.y);
    pen.lineTo(box.x + box.width, box.y + box.height);
    pen.lineTo(box.x, box.y + box.height);
    pen.fill();
  }
  if (style.hatched && box.width >= MARKED_SIDE) {
    pen.strokeStyle = colors().text;
    pen.lineWidth = Math.max(0.7, box.width / 30);
    pen.globalAlpha = 0.35;
    strokeWithin(pen, box, [
      [0, 0.5, 0.5, 0],
      [0, 1, 1, 0],
      [0.5, 1, 1, 0.5],
    ]);
    pen.globalAlpha = 1;
  }
  if (style.ring || style.cross || style.glow) paintEventMarks(pen, box, style);
  if (box.width >= MARKED_SIDE && (style.square || style.dot || style.label))
    paintContent(pen, box, style);
}
