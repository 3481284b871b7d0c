// The runs' panels: a section for each run, with a canvas for each of its drawings.
import {page} from "./load.js";
import {add, addButton, byId, changeDetector, penFor, scheme} from "./dom.js";
import {arrangePanels} from "./arrangement.js";
import {moveCamera, viewportOf} from "./camera.js";
import {currentMoments} from "./clock.js";
import {watchGestures} from "./gestures.js";
import {showLegend} from "./legend.js";
import {markManner} from "./marks.js";
import {tileIn} from "./names.js";
import {panelReadouts, runReadouts, showReadouts} from "./readouts.js";
import {cellAt, cellCorner, gridsOf, matrixLayout} from "./matrix_layout.js";
import {choosing, currentView, runGroups, state, toggleChoice, update} from "./state.js";
import {pointAt} from "./status.js";
import {PICTURES} from "./views.js";

/** Of one run. More would be too small to tell apart. */
const MOST_DRAWINGS = 64;

/**
 * @typedef {{drawing: Drawing, canvas: HTMLCanvasElement, title: HTMLElement, levels: HTMLElement,
 *            gauge: HTMLElement, counts: HTMLElement}} PanelCanvas
 * @typedef {{runs: Run[], readouts: HTMLElement, grid: HTMLElement,
 *            canvases: PanelCanvas[]}} RunSection
 */

/** @type {RunSection[]} */
let runSections = [];
let panelsHaveGauges = false;
const panelsContentChanged = changeDetector();
const pictureChanged = changeDetector();
const panelsShapeChanged = changeDetector();

/** @param {HTMLCanvasElement} canvas */
function sizeOf(canvas) {
  return {width: canvas.clientWidth, height: canvas.clientHeight};
}

/**
 * @param {PanelCanvas} own
 * @param {Run[]} runs
 */
function watchCanvas(own, runs) {
  /** @param {Point} point */
  const find = (point) => {
    const {x, y, pitch, left, top, bottom} = viewportOf(own.drawing, sizeOf(own.canvas));
    if (point.x < left || point.y < top || point.y > bottom) return null;
    const moments = currentMoments().filter(({run}) => runs.includes(run));
    return own.drawing.find({x: (point.x - x) / pitch, y: (point.y - y) / pitch}, pitch, moments);
  };
  watchGestures(own.canvas, {
    tap: (point) => toggleChoice((find(point) || {choice: null}).choice),
    drag: (point, by) => moveCamera(own.drawing, sizeOf(own.canvas), point, 1, by),
    zoom: (point, factor, by) => moveCamera(own.drawing, sizeOf(own.canvas), point, factor, by),
    hover: (point) => pointAt(point && (() => (find(point) || {text: ""}).text)),
  });
}

/**
 * @param {HTMLElement} grid
 * @param {Drawing} drawing
 * @param {Run[]} runs
 * @returns {PanelCanvas}
 */
function addDrawing(grid, drawing, runs) {
  const figure = add(grid, "figure");
  const caption = add(figure, "figcaption");
  const first = add(caption, "div", "", "line");
  const title = drawing.choice
    ? addButton(first, "", () => toggleChoice(drawing.choice), "plain title")
    : add(first, "span", "", "title");
  const own = {
    drawing,
    title,
    levels: add(first, "span", "", "readouts levels"),
    gauge: add(caption, "div", "", "gauge"),
    counts: add(caption, "div", "", "readouts counts"),
    canvas: add(figure, "canvas"),
  };
  first.hidden = !drawing.title;
  own.gauge.hidden = !drawing.title || drawing.panels.length === 0;
  own.canvas.setAttribute("role", "img");
  own.canvas.setAttribute(
    "aria-label",
    [currentView().subject, drawing.title].filter(Boolean).join(": "),
  );
  watchCanvas(own, runs);
  return own;
}

/** @param {Drawing[][]} groups */
function buildPanels(groups) {
  const area = byId("run-panels");
  area.textContent = "";
  runSections = runGroups().map((runs, index) => {
    const section = add(area, "section");
    const heading = page.runs.length > 1 ? add(section, "header") : null;
    if (heading)
      add(
        heading,
        "h2",
        runs.length > 1 ? `${runs[1].label} less ${runs[0].label}` : runs[0].label,
      );
    const readouts = heading ? add(heading, "span", "", "readouts") : byId("totals");
    const grid = add(section, "div", "", "drawings");
    const canvases = groups[index]
      .slice(0, MOST_DRAWINGS)
      .map((drawing) => addDrawing(grid, drawing, runs));
    return {runs, readouts, grid, canvases};
  });
  const most = Math.max(...groups.map((drawings) => drawings.length));
  byId("crowded").textContent =
    most > MOST_DRAWINGS
      ? `These are the first ${MOST_DRAWINGS} of ${most} nodes. Choose others under Nodes.`
      : state.panels && !state.panels.length
        ? "No node is chosen. Choose some under Nodes."
        : "";
}

/** @param {Moment[]} moments */
export function renderPanels(moments) {
  const area = byId("run-panels");
  // Marks and colours change a picture, but not its canvases, which a finger may be on.
  if (pictureChanged(state.view, state.panels, scheme(), markManner(), state.playing)) {
    const picture = PICTURES[state.view]();
    const groups = runGroups().map(picture.drawings);
    if (panelsContentChanged(state.view, state.panels)) buildPanels(groups);
    runSections.forEach(({canvases}, i) =>
      canvases.forEach((own, j) => (own.drawing = groups[i][j])),
    );
    panelsHaveGauges = picture.hasGauges;
    showLegend(picture);
  }
  const hasNewShape = () =>
    panelsShapeChanged(runSections, area.clientWidth, area.clientHeight, innerHeight);
  if (hasNewShape()) {
    arrangePanels(runSections, panelsHaveGauges);
    hasNewShape(); // the one that arranging gave it is not new
  }
  area.classList.toggle("zoomed", state.camera.scale > 1);
  // All sizes are read before anything is written, so that the page is laid out once.
  const sizes = runSections.map(({canvases}) => canvases.map(({canvas}) => sizeOf(canvas)));
  runSections.forEach(({runs, readouts, canvases}, i) => {
    const own = runs.map(({index}) => moments[index]);
    showReadouts(readouts, runReadouts(own));
    canvases.forEach((target, j) => {
      const {counts, levels, share} = panelReadouts(own, target.drawing.panels, panelsHaveGauges);
      showReadouts(target.counts, counts);
      showReadouts(target.levels, levels);
      target.gauge.style.visibility = share === null ? "hidden" : "";
      target.gauge.style.setProperty("--share", `${100 * Math.min(share || 0, 1)}%`);
      target.drawing.paint(
        penFor(target.canvas, sizes[i][j]),
        viewportOf(target.drawing, sizes[i][j]),
        own,
      );
    });
  });
}

/** The first canvas, with its viewport and the place of the chosen tile on it; or null. */
function firstCanvas() {
  const [first] = runSections.flatMap(({canvases}) => canvases);
  if (!first) return null;
  const size = sizeOf(first.canvas);
  const viewport = viewportOf(first.drawing, size);
  const {choice} = state;
  const showsTiles = first.drawing.size === matrixLayout().size;
  const corner = showsTiles && choice && choice.kind === "tile" && cellCorner(choice);
  const tile = corner
    ? {
        x: viewport.x + (corner.x + 0.5) * viewport.pitch,
        y: viewport.y + (corner.y + 0.5) * viewport.pitch,
      }
    : null;
  const centre = {x: (viewport.left + viewport.right) / 2, y: (viewport.top + viewport.bottom) / 2};
  return {drawing: first.drawing, size, viewport, tile, centre};
}

/** Pans until the chosen tile is in sight. */
export function revealChosenTile() {
  const own = firstCanvas();
  if (!own || !own.tile || state.camera.scale === 1) return;
  const {tile, centre} = own;
  const {left, right, top, bottom, pitch} = own.viewport;
  if (
    tile.x - pitch / 2 < left ||
    tile.x + pitch / 2 > right ||
    tile.y - pitch / 2 < top ||
    tile.y + pitch / 2 > bottom
  ) {
    moveCamera(own.drawing, own.size, centre, 1, {x: centre.x - tile.x, y: centre.y - tile.y});
  }
}

/**
 * About the chosen tile, or else the middle.
 * @param {number} factor
 */
export function zoomPanels(factor) {
  const own = firstCanvas();
  if (own) moveCamera(own.drawing, own.size, own.tile || own.centre, factor, {x: 0, y: 0});
  revealChosenTile();
}

/**
 * Chooses the next tile in that direction. In a view with no tiles, it pans.
 * @param {Point} direction
 */
export function moveOnPanels(direction) {
  const own = firstCanvas();
  if (!own) return;
  if (own.drawing.size !== matrixLayout().size) {
    moveCamera(own.drawing, own.size, own.centre, 1, {
      x: (-direction.x * own.size.width) / 4,
      y: (-direction.y * own.size.height) / 4,
    });
    return;
  }
  const {choice} = state;
  const grids = gridsOf(page.runs);
  const {width, height} = matrixLayout().size;
  const corner =
    choice && choice.kind === "tile" ? cellCorner(choice) : {x: -direction.x, y: -direction.y};
  for (
    let x = corner.x + 0.5 + direction.x, y = corner.y + 0.5 + direction.y;
    x >= 0 && y >= 0 && x < width && y < height;
    x += direction.x, y += direction.y
  ) {
    const next = cellAt(grids, {x, y});
    if (next && page.runs.some((run) => tileIn(run, next) >= 0)) {
      update(choosing(next));
      revealChosenTile();
      return;
    }
  }
}
