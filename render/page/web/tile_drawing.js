// A panel of tiles: the matrices in a view's colours, with what is pointed out on it.
import {page} from "./load.js";
import {colorOn, colors, setFont, smallText} from "./dom.js";
import {clipToViewport} from "./camera.js";
import {cellAsPixel, cellBox, growBox, outlineBox, paintCell} from "./cells.js";
import {moveSamples, residentCopies, tileNow} from "./lookup.js";
import {choiceName, tileChoice, tileIn} from "./names.js";
import {
  cellAt,
  cellCorner,
  gridsOf,
  paintGridLabels,
  paintTableNames,
  matrixLayout,
  matrixMargins,
  visibleCells,
} from "./matrix_layout.js";
import {nodesOfPanels, shownPanels, state} from "./state.js";
import {copiesOfEvent} from "./steps.js";
import {currentStory} from "./stories.js";

/** With fewer pixels to a tile, cells have no gaps, and a grid is painted as one image. */
const SMALLEST_CELL = 4;
/** A tile's `shrink` counts in these parts of its side. */
const SHRINK_STEPS = 16;

/**
 * One for each run of a group. moveSamples() gives them their tiles.
 * @param {Moment[]} moments
 * @param {number[]} panels
 * @returns {Sample[]}
 */
export function samplesOf(moments, panels) {
  return moments.map((moment) => {
    const own = nodesOfPanels(moment.run, panels);
    const nodes = new Uint8Array(moment.run.nodes.length);
    for (const node of own) nodes[node] = 1;
    return {moment, tile: -1, copies: [], nodes, nodeCount: own.length};
  });
}

/**
 * A pixel for each tile, scaled to its place. Where tiles are smaller than the screen's pixels,
 * that averages them.
 * @param {CanvasRenderingContext2D} pen
 * @param {ReturnType<typeof visibleCells>} seen
 * @param {number} pitch
 * @param {(column: number, row: number) => CellStyle | null} styleAt
 */
function paintAsImage(pen, seen, pitch, styleAt) {
  const image = new ImageData(seen.endColumn - seen.firstColumn, seen.endRow - seen.firstRow);
  const pixels = new DataView(image.data.buffer);
  for (let row = seen.firstRow, at = 0; row < seen.endRow; row++) {
    for (let column = seen.firstColumn; column < seen.endColumn; column++, at += 4) {
      const style = styleAt(column, row);
      if (style) pixels.setUint32(at, (cellAsPixel(style) << 8) | 0xff);
    }
  }
  const canvas = Object.assign(document.createElement("canvas"), {
    width: image.width,
    height: image.height,
  });
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")).putImageData(image, 0, 0);
  pen.imageSmoothingEnabled = pitch * devicePixelRatio < 1;
  pen.imageSmoothingQuality = "high";
  pen.drawImage(
    canvas,
    seen.x + seen.firstColumn * pitch,
    seen.y + seen.firstRow * pitch,
    image.width * pitch,
    image.height * pitch,
  );
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Viewport} viewport
 * @param {number} grid
 * @param {Coloring} coloring
 * @param {Sample[]} samples
 */
function paintGrid(pen, viewport, grid, coloring, samples) {
  const {pitch} = viewport;
  const {columns} = page.grids[grid];
  const seen = visibleCells(viewport, cellCorner({grid, cell: 0}), page.grids[grid]);
  /** @type {(column: number, row: number) => CellStyle | null} */
  const styleAt = (column, row) =>
    moveSamples(samples, grid, row * columns + column) ? coloring.style(samples) : null;
  if (seen.firstColumn >= seen.endColumn || seen.firstRow >= seen.endRow) return;
  if (pitch < SMALLEST_CELL) {
    paintAsImage(pen, seen, pitch, styleAt);
    return;
  }
  for (let row = seen.firstRow; row < seen.endRow; row++) {
    for (let column = seen.firstColumn; column < seen.endColumn; column++) {
      const style = styleAt(column, row);
      if (!style) continue;
      const shrink =
        samples[0].tile < 0 ? 0 : tileNow(samples[0].moment, samples[0].tile, "shrink");
      paintCell(
        pen,
        cellBox(seen.x + column * pitch, seen.y + row * pitch, pitch),
        shrink && !style.label ? {...style, shrink: shrink / SHRINK_STEPS} : style,
      );
    }
  }
}

/**
 * Around the cell, so that it hides nothing of it. Returns the outline's box.
 * @param {CanvasRenderingContext2D} pen
 * @param {Viewport} viewport
 * @param {TileChoice} tile
 * @param {string} color
 */
function outlineTile(pen, {x, y, pitch}, tile, color) {
  const corner = cellCorner(tile);
  const cell = cellBox(x + corner.x * pitch, y + corner.y * pitch, pitch);
  const box = growBox(cell, pitch < 6 ? 4 : 2);
  outlineBox(pen, box, pitch < 12 ? 2 : 3, color);
  return box;
}

/**
 * Outlines the tiles that the story speaks of, each with the number of its step.
 * @param {CanvasRenderingContext2D} pen
 * @param {Viewport} viewport
 * @param {Run} run
 * @param {Story} story
 */
function paintStoryTiles(pen, viewport, run, story) {
  const {text, eviction} = colors();
  const radius = 0.75 * smallText();
  const victim = story.steps[story.steps.length - 1].tile;
  story.steps.slice(0, -1).forEach(({tile}, step) => {
    if (tile === null) return;
    const color = tile === victim ? eviction : text;
    const box = outlineTile(pen, viewport, tileChoice(run, tile), color);
    const [x, y] = [
      Math.min(box.x + box.width + radius / 3, viewport.right - radius),
      Math.max(box.y - radius / 3, viewport.top + radius),
    ];
    pen.fillStyle = color;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
    pen.fillStyle = colorOn(color);
    pen.textAlign = "center";
    setFont(pen, smallText(), "700");
    pen.fillText(String(step + 1), x, y + 0.5);
  });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Viewport} viewport
 * @param {Sample[]} samples
 */
function paintOutlines(pen, viewport, samples) {
  const {stop, choice} = state;
  const story = currentStory();
  for (const {moment, nodes} of samples) {
    const {run} = moment;
    if (story && state.story && state.story.run === run.index) {
      if (nodes[story.node]) paintStoryTiles(pen, viewport, run, story);
      if (state.story.step !== null) continue;
    }
    for (const {node, tile} of stop && stop.run === run.index
      ? copiesOfEvent(run, stop.event)
      : []) {
      if (nodes[node]) outlineTile(pen, viewport, tileChoice(run, tile), colors().text);
    }
  }
  if (
    choice &&
    choice.kind === "tile" &&
    samples.some(({moment}) => tileIn(moment.run, choice) >= 0)
  ) {
    outlineTile(pen, viewport, choice, colors().follow);
  }
}

/**
 * "only copy on GPU 0", "shared by RAM and GPU 1"
 * @param {Moment} moment
 * @param {number} tile
 */
export function describeResidency(moment, tile) {
  const {nodes, tables, knowsResidency} = moment.run;
  const names = residentCopies(moment, tile).map((copy) => nodes[tables.copies.node[copy]].name);
  if (!knowsResidency) return "residency not recorded";
  if (names.length < 2) return names.length ? `only copy on ${names[0]}` : "in no memory";
  return `shared by ${names.slice(0, -1).join(", ")} and ${names[names.length - 1]}`;
}

/**
 * @param {Coloring} coloring
 * @param {Run[]} runs
 * @param {number[]} panels
 * @returns {Drawing}
 */
function tileDrawing(coloring, runs, panels) {
  const grids = gridsOf(runs);
  const panel = coloring.onePanel ? null : page.panels[panels[0]];
  return {
    title: panel ? panel.name : "",
    brief: panel ? panel.brief : "",
    panels,
    choice: panel && !panel.isSum ? {kind: "node", panel: panels[0]} : null,
    size: matrixLayout().size,
    margins: matrixMargins,
    paint(pen, viewport, moments) {
      const samples = samplesOf(moments, panels);
      clipToViewport(pen, viewport);
      for (const grid of grids) paintGrid(pen, viewport, grid, coloring, samples);
      pen.restore();
      for (const grid of grids) paintGridLabels(pen, viewport, grid);
      paintTableNames(pen, viewport);
      paintOutlines(pen, viewport, samples);
    },
    find(point, _, moments) {
      const choice = cellAt(grids, point);
      const samples = samplesOf(moments, panels);
      if (!choice || !moveSamples(samples, choice.grid, choice.cell)) return null;
      const value = coloring.describe ? coloring.describe(samples) : "";
      const parts = [
        choiceName(choice),
        value && panel ? `${panel.name}: ${value}` : value,
        samples.length > 1 ? "" : describeResidency(moments[0], samples[0].tile),
      ];
      return {choice, text: parts.filter(Boolean).join(" · ")};
    },
  };
}

/**
 * @param {Coloring} coloring
 * @returns {Picture}
 */
export function tilePicture(coloring) {
  return {
    hasGauges: Boolean(coloring.hasGauges),
    ramp: coloring.ramp,
    legend: coloring.legend,
    drawings(runs) {
      const panels = shownPanels().filter((panel) =>
        runs.some((run) => nodesOfPanels(run, [panel]).length),
      );
      return (coloring.onePanel ? [panels] : panels.map((panel) => [panel])).map((own) =>
        tileDrawing(coloring, runs, own),
      );
    },
  };
}
