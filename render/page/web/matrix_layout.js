// The layout is all matrices side by side, as each node's panel shows them. It is measured in
// tiles, and is the same in any window: so the zoom in an address means the same tiles to all.
import {page} from "./load.js";
import {colors, setFont, smallText} from "./dom.js";
import {clamp, roundStep} from "./format.js";

/** The space between two matrices, as a share of the longest side of any. */
const MATRIX_GAP = 0.16;
const FEW_SLOTS = 4;

/** The room for a letter of the name of a table's row, as a share of the table's height. */
const LETTER_WIDTH = 0.022;

/**
 * A table, or a slot by itself. Places are from its own corner.
 * @typedef {Size & {side: number, corners: Point[]}} Block
 */

/**
 * @param {Slot[]} slots of one table, or one slot
 * @param {number} gap
 * @returns {Block}
 */
function arrangeBlock(slots, gap) {
  /** @type {number[][]} */
  const [widths, heights] = [[], []];
  for (const {row, column, width, height} of slots) {
    widths[column] = Math.max(widths[column] || 0, width);
    heights[row] = Math.max(heights[row] || 0, height);
  }
  /** @type {(lengths: number[], place: number) => number} */
  const startOf = (lengths, place) =>
    lengths.slice(0, place).reduce((sum, length) => sum + length + gap, 0);
  const height = startOf(heights, heights.length) - gap;
  const letters = Math.max(...slots.map(({beside}) => (beside ? beside.length + 1 : 0)));
  const side = letters * LETTER_WIDTH * Math.max(height, 16);
  return {
    side,
    width: side + startOf(widths, widths.length) - gap,
    height,
    corners: slots.map(({row, column}) => ({
      x: side + startOf(widths, column),
      y: startOf(heights, row),
    })),
  };
}

/** @param {number} gap */
function findBlocks(gap) {
  /** @type {Slot[][]} */
  const groups = [];
  for (const slot of page.slots) {
    if (slot.row === 0 && slot.column === 0) groups.push([]);
    groups[groups.length - 1].push(slot);
  }
  return groups.map((slots) => arrangeBlock(slots, gap));
}

/**
 * Fills rows from the left, up to that width.
 * @param {Block[]} blocks
 * @param {number} widest
 * @param {number} gap
 */
function packRows(blocks, widest, gap) {
  const size = {width: 1, height: 1};
  // Many matrices are drawn small, so their names need more of the height.
  const rowGap = page.slots.length > FEW_SLOTS ? 2 * gap : gap;
  let [x, y] = [0, 0];
  const corners = blocks.flatMap(({width, height, side, corners: own}) => {
    if (x > 0 && x + width > widest) [x, y] = [0, size.height + rowGap];
    const placed = own.map((corner) => ({x: x + corner.x, y: y + corner.y, side}));
    size.width = Math.max(size.width, x + width);
    size.height = Math.max(size.height, y + height);
    x += width + gap;
    return placed;
  });
  return {size, corners, gap, rowGap};
}

/** @type {ReturnType<typeof packRows> | null} */
let packedMatrices = null;

/** Its size, the corner of each slot with the room beside its table, and the gap between slots. */
export function matrixLayout() {
  if (packedMatrices) return packedMatrices;
  const gap = MATRIX_GAP * Math.max(4, ...page.slots.flatMap(({width, height}) => [width, height]));
  const blocks = findBlocks(gap);
  // The least area wins, but a long thin layout suits few windows.
  /** @param {{size: Size}} packing */
  const cost = ({size: {width, height}}) =>
    width * height * Math.max(width / height / 1.2, (1.2 * height) / width) ** 0.25;
  let widest = -gap;
  packedMatrices = blocks
    .map(({width}) => packRows(blocks, (widest += width + gap) + 1e-6, gap))
    .reduce((best, own) => (cost(own) < cost(best) ? own : best), packRows(blocks, 0, gap));
  return packedMatrices;
}

/**
 * The corner of a cell in the layout.
 * @param {{grid: number, cell: number}} place
 */
export function cellCorner({grid, cell}) {
  const {slot, columns} = page.grids[grid];
  const {x, y} = matrixLayout().corners[slot];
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
 * @param {Point} point in the layout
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
export function matrixMargins(width) {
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
 * Names that are too long lose their middle, as they tend to differ at the end.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} name
 * @param {number} room
 */
function fitName(pen, name, room) {
  let text = name;
  for (let kept = name.length - 1; text && pen.measureText(text).width > room; kept--)
    text = kept > 1 ? `${name.slice(0, kept >> 1)}…${name.slice((kept >> 1) - kept)}` : "";
  return text;
}

/**
 * The names of the tables' columns and rows.
 * @param {CanvasRenderingContext2D} pen
 * @param {Viewport} viewport
 */
export function paintTableNames(pen, {x, y, pitch, left, top, right, bottom}) {
  const {corners, gap} = matrixLayout();
  const size = smallText();
  pen.fillStyle = colors().muted;
  setFont(pen, size, "600");
  /** @type {(name: string | null, across: number, down: number, room: number) => void} */
  const write = (name, across, down, room) => {
    if (name && across >= left && across <= right && down >= top - size && down <= bottom)
      pen.fillText(fitName(pen, name, room), across, down);
  };
  page.slots.forEach(({column, width, height, above, beside, corner}, slot) => {
    const [across, down] = [x + corners[slot].x * pitch, y + corners[slot].y * pitch];
    pen.textAlign = "left";
    write(above, across, down - 0.6 * size, (width + gap) * pitch);
    if (column > 0 || (height + gap) * pitch < size) return;
    const room = Math.min(corners[slot].side * pitch, across - left) - size / 3;
    pen.textAlign = "right";
    write(corner, across - size / 3, down - 0.6 * size, room);
    write(beside, across - size / 3, down + (height * pitch) / 2, room);
  });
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
  if (page.slots[grid.slot].beside !== null) return;
  const {pitch, left, top, right, bottom} = viewport;
  const size = smallText();
  const gap = matrixLayout().gap * pitch;
  pen.fillStyle = colors().muted;
  if (top > 0 && (corner.y === 0 || seen.y <= top || matrixLayout().rowGap * pitch >= 1.2 * size)) {
    setFont(pen, size, "600");
    pen.textAlign = "left";
    const room =
      Math.min(seen.x + grid.columns * pitch + gap, right) - Math.max(seen.x, left) - size / 2;
    const label = fitName(pen, grid.label, room);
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
  const isLowest = corner.y + grid.rows >= matrixLayout().size.height || end >= bottom;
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
