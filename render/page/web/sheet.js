// The sheet is all matrices side by side, as each node's panel shows them. It is measured in tiles,
// and is the same in a window of any shape: so the zoom in an address means the same tiles to all.
import {page} from "./load.js";
import {colors, setFont, smallText} from "./dom.js";
import {clamp, roundStep} from "./format.js";

/** The space between two matrices, as a share of the longest side of any. */
const MATRIX_GAP = 0.16;

/**
 * Fills rows from the left, up to that width.
 * @param {Size[]} slots
 * @param {number} widest
 * @param {number} gap
 */
function packRows(slots, widest, gap) {
  const size = {width: 1, height: 1};
  let [x, y] = [0, 0];
  const corners = slots.map(({width, height}) => {
    if (x > 0 && x + width > widest) [x, y] = [0, size.height + gap];
    const corner = {x, y};
    size.width = Math.max(size.width, x + width);
    size.height = Math.max(size.height, y + height);
    x += width + gap;
    return corner;
  });
  return {size, corners, gap};
}

/** @type {{size: Size, corners: Point[], gap: number} | null} */
let packedSheet = null;

/** Its size, the corner of each slot, and the gap between them. */
export function sheet() {
  if (packedSheet) return packedSheet;
  /** @type {Size[]} */
  const slots = [];
  for (const {slot, columns, rows} of page.grids) {
    const {width, height} = slots[slot] || {width: 0, height: 0};
    slots[slot] = {width: Math.max(width, columns), height: Math.max(height, rows)};
  }
  const gap = MATRIX_GAP * Math.max(4, ...slots.flatMap(({width, height}) => [width, height]));
  // The least area wins, but a long thin sheet suits few windows.
  /** @param {{size: Size}} packing */
  const cost = ({size: {width, height}}) =>
    width * height * Math.max(width / height / 1.2, (1.2 * height) / width) ** 0.25;
  let widest = -gap;
  packedSheet = slots
    .map(({width}) => packRows(slots, (widest += width + gap) + 1e-6, gap))
    .reduce((best, own) => (cost(own) < cost(best) ? own : best), packRows(slots, 0, gap));
  return packedSheet;
}

/**
 * The corner of a cell on the sheet.
 * @param {{grid: number, cell: number}} place
 */
export function cellCorner({grid, cell}) {
  const {slot, columns} = page.grids[grid];
  const {x, y} = sheet().corners[slot];
  return {x: x + (cell % columns), y: y + Math.floor(cell / columns)};
}

/**
 * The grids that some of these runs have.
 * @param {Run[]} runs
 */
export function gridsOf(runs) {
  return page.grids.flatMap(({names}, grid) =>
    runs.some(({index}) => names[index] !== null) ? [grid] : [],
  );
}

/**
 * @param {number[]} grids
 * @param {Point} point on the sheet
 * @returns {TileChoice | null}
 */
export function cellAt(grids, point) {
  for (const grid of grids) {
    const {columns, rows} = page.grids[grid];
    const corner = cellCorner({grid, cell: 0});
    const [column, row] = [Math.floor(point.x - corner.x), Math.floor(point.y - corner.y)];
    if (column >= 0 && column < columns && row >= 0 && row < rows)
      return {kind: "tile", grid, cell: row * columns + column};
  }
  return null;
}

/**
 * Where a box of cells starts on the canvas, and its columns and rows that show, up to the ends.
 * @param {Viewport} viewport
 * @param {Point} corner
 * @param {{columns: number, rows: number}} size
 */
export function visibleCells({x, y, pitch, left, top, right, bottom}, corner, {columns, rows}) {
  const origin = {x: x + corner.x * pitch, y: y + corner.y * pitch};
  return {
    ...origin,
    firstColumn: clamp(Math.floor((left - origin.x) / pitch + 1e-6), 0, columns),
    endColumn: clamp(Math.ceil((right - origin.x) / pitch), 0, columns),
    firstRow: clamp(Math.floor((top - origin.y) / pitch + 1e-6), 0, rows),
    endRow: clamp(Math.ceil((bottom - origin.y) / pitch), 0, rows),
  };
}

/** @param {number} width of the canvas. A narrow one has no room for the numbers of rows. */
export function sheetMargins(width) {
  const digits = Math.max(
    0,
    ...page.grids.map(
      ({down}) =>
        down.length && Math.max(String(down[0]).length, String(down[down.length - 1]).length),
    ),
  );
  const numbered = digits > 0 && width > 13 * smallText();
  return {
    left: numbered ? Math.ceil((0.64 * digits + 0.5) * smallText()) : 0,
    top: page.grids.length > 1 ? Math.ceil(1.3 * smallText()) : 0,
    bottom: numbered ? Math.ceil(1.4 * smallText()) : 0,
  };
}

/**
 * The grid's name and coordinates: in the margins, or between the matrices where they fit.
 * @param {CanvasRenderingContext2D} pen
 * @param {Viewport} viewport
 * @param {number} index of the grid
 */
export function paintGridLabels(pen, viewport, index) {
  const grid = page.grids[index];
  const corner = cellCorner({grid: index, cell: 0});
  const seen = visibleCells(viewport, corner, grid);
  if (seen.firstColumn >= seen.endColumn || seen.firstRow >= seen.endRow) return;
  const {pitch, left, top, right, bottom} = viewport;
  const size = smallText();
  const gap = sheet().gap * pitch;
  pen.fillStyle = colors().muted;
  if (top > 0 && (corner.y === 0 || seen.y <= top || gap >= 1.2 * size)) {
    setFont(pen, size, "600");
    pen.textAlign = "left";
    const room =
      Math.min(seen.x + grid.columns * pitch + gap, right) - Math.max(seen.x, left) - size / 2;
    let label = grid.label;
    while (label && pen.measureText(label).width > room)
      label = label.length > 2 ? `${label.slice(0, -2)}…` : "";
    pen.fillText(label, Math.max(seen.x, left), Math.max(seen.y, top) - 0.6 * size);
  }
  if (left === 0) return;
  setFont(pen, size);
  const [down, across] = [1.5 * size, left + size / 2].map((room) =>
    roundStep(Math.max(room / pitch, 1)),
  );
  pen.textAlign = "right";
  for (
    let row = seen.firstRow;
    row < seen.endRow && (corner.x === 0 || seen.x <= left || gap > left + 2);
    row++
  ) {
    const y = seen.y + (row + 0.5) * pitch;
    if (row in grid.down && row % down === 0 && y >= top && y <= bottom) {
      pen.fillText(
        String(grid.down[row]),
        Math.max(seen.x, left) - size / 3,
        Math.max(y, size / 2),
      );
    }
  }
  const end = seen.y + grid.rows * pitch;
  const isLowest = corner.y + grid.rows >= sheet().size.height || end >= bottom;
  pen.textAlign = "center";
  for (
    let column = seen.firstColumn;
    column < seen.endColumn && (isLowest || gap >= 2.7 * size);
    column++
  ) {
    const x = seen.x + (column + 0.5) * pitch;
    if (column in grid.across && column % across === 0 && x >= left && x <= right - left / 3) {
      pen.fillText(String(grid.across[column]), x, Math.min(end, bottom) + 0.75 * size);
    }
  }
}
