// The view of what each node has sent to each: a heatmap, beside the network.
import {page} from "./load.js";
import {colors, scheme, setFont, smallText} from "./dom.js";
import {formatBytes, formatCount, formatCounted, roundStep} from "./format.js";
import {clipToViewport} from "./camera.js";
import {cellBox, outlineBox, paintCell, ringThickness} from "./cells.js";
import {countAt, isBusy} from "./lookup.js";
import {choiceName, linkIn} from "./names.js";
import {networkDrawing, networkLegend} from "./network_drawing.js";
import {findGreatest, groupValue, rampColor, rampForPage, rampLegend} from "./ramp.js";
import {visibleCells} from "./matrix_layout.js";
import {shownPanels, state} from "./state.js";

/** With more runs side by side, there is room only for their heatmaps. */
const MOST_NETWORKS = 2;
/** In pixels. A ring would hide the colour of a smaller cell. */
const SMALLEST_RINGED = 10;

/**
 * "12 transfers, 42.2 MiB"
 * @param {Moment} moment
 * @param {number} link or -1
 */
function describeTraffic(moment, link) {
  const {transfers} = moment.run.tables;
  const [count, bytes] = [transfers.transfers, transfers.bytes].map((column) =>
    link < 0 ? 0 : countAt(transfers, column, link, moment),
  );
  return formatCounted(count, "transfer") + (page.sizeless ? "" : `, ${formatBytes(bytes)}`);
}

/**
 * By row and column: the bytes sent so far, or with no sizes the count of transfers.
 * @param {Moment[]} moments
 * @param {number[]} panels
 */
function sentMatrix(moments, panels) {
  const places = new Map(panels.map((panel, place) => [panel, place]));
  /** @type {Map<number, {value: number, flying: boolean}>} */
  const cells = new Map();
  for (const moment of moments) {
    const {links, panelOf} = moment.run;
    const {transfers} = moment.run.tables;
    const sign = groupValue(moments, (own) => Number(own === moment));
    links.forEach(({from, to}, link) => {
      const [row, column] = [places.get(panelOf[from]), places.get(panelOf[to])];
      if (row === undefined || column === undefined) return;
      const cell = cells.get(row * panels.length + column) || {value: 0, flying: false};
      cell.value +=
        sign *
        countAt(transfers, page.sizeless ? transfers.transfers : transfers.bytes, link, moment);
      cell.flying = moments.length === 1 && !moment.finished && isBusy(transfers, link, moment);
      cells.set(row * panels.length + column, cell);
    });
  }
  return cells;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Viewport} viewport
 * @param {number[]} panels
 */
function paintNodeNames(pen, {x, y, pitch, left, top, right, bottom}, panels) {
  const size = smallText();
  const [down, across] = [1.2 * size, left].map((room) => roundStep(Math.max(room / pitch, 1)));
  pen.fillStyle = colors().muted;
  setFont(pen, size);
  panels.forEach((panel, place) => {
    const {brief} = page.panels[panel];
    const middle = (place + 0.5) * pitch;
    pen.textAlign = "right";
    if (place % down === 0 && y + middle > top && y + middle < bottom) {
      pen.fillText(brief, Math.max(x, left) - size / 3, y + middle, left - size / 3);
    }
    pen.textAlign = "center";
    if (place % across === 0 && x + middle > left && x + middle < right) {
      pen.fillText(brief, x + middle, top - 0.7 * size, left - size / 3);
    }
  });
}

/**
 * @param {Ramp} ramp
 * @param {number[]} panels
 * @returns {Drawing}
 */
function heatmapDrawing(ramp, panels) {
  const side = panels.length;
  const longest = Math.max(1, ...panels.map((panel) => page.panels[panel].brief.length));
  return {
    title: "From (row) to (column)",
    brief: "Row to column",
    panels: [],
    choice: null,
    size: {width: Math.max(side, 1), height: Math.max(side, 1)},
    margins: () => ({
      left: Math.ceil((0.64 * Math.min(longest, 10) + 0.6) * smallText()),
      top: Math.ceil(1.5 * smallText()),
      bottom: 0,
    }),
    paint(pen, viewport, moments) {
      const {pitch} = viewport;
      const seen = visibleCells(viewport, {x: 0, y: 0}, {columns: side, rows: side});
      const cells = sentMatrix(moments, panels);
      /** @type {(row: number, column: number) => Point & Size} */
      const boxOf = (row, column) => cellBox(seen.x + column * pitch, seen.y + row * pitch, pitch);
      clipToViewport(pen, viewport);
      pen.fillStyle = scheme().rampZero;
      if (pitch < 4) pen.fillRect(seen.x, seen.y, side * pitch, side * pitch);
      for (let row = seen.firstRow; row < seen.endRow && pitch >= 4; row++) {
        for (let column = seen.firstColumn; column < seen.endColumn; column++)
          paintCell(pen, boxOf(row, column), {fill: scheme().rampZero});
      }
      for (const [cell, {value, flying}] of cells) {
        const ring =
          flying && pitch >= SMALLEST_RINGED && page.shows.marks && !state.playing
            ? colors().text
            : undefined;
        if (value)
          paintCell(pen, boxOf(Math.floor(cell / side), cell % side), {
            fill: rampColor(ramp, value),
            label: ramp.format(value),
            ring,
          });
      }
      const {choice} = state;
      if (
        choice &&
        choice.kind === "link" &&
        panels.includes(choice.from) &&
        panels.includes(choice.to)
      ) {
        const box = boxOf(panels.indexOf(choice.from), panels.indexOf(choice.to));
        // No thicker than the ring for which a label leaves room.
        const thickness = ringThickness(box.width, {fill: "", label: "0"});
        outlineBox(pen, box, thickness + 1, colors().follow);
      }
      pen.restore();
      paintNodeNames(pen, viewport, panels);
    },
    find(point, _, moments) {
      /** @type {LinkChoice} */
      const choice = {
        kind: "link",
        from: panels[Math.floor(point.y)],
        to: panels[Math.floor(point.x)],
      };
      const links = moments.map(({run}) => linkIn(run, choice));
      if (links.every((link) => link < 0)) return null;
      const sent = moments.map(
        (moment, i) =>
          (moments.length > 1 ? `${moment.run.label}: ` : "") + describeTraffic(moment, links[i]),
      );
      return {choice, text: [choiceName(choice), ...sent].join(" · ")};
    },
  };
}

/** @returns {Picture} */
export function trafficPicture() {
  const panels = shownPanels().filter((panel) => !page.panels[panel].isSum);
  const most = findGreatest((moments) =>
    [...sentMatrix(moments, panels).values()].reduce(
      (greatest, {value}) => Math.max(greatest, Math.abs(value)),
      0,
    ),
  );
  const ramp = rampForPage({
    title: page.sizeless ? "Transfers so far" : "Sent so far",
    none: "nothing",
    kind: "linear",
    least: 0,
    most,
    format: page.sizeless ? formatCount : formatBytes,
  });
  // A difference has no transfers of its own to show in flight.
  const hasNetwork = !page.isDifference && page.runs.length <= MOST_NETWORKS;
  const legend = rampLegend(ramp);
  if (!page.isDifference && page.shows.marks)
    legend.push({style: {fill: colors().background, ring: colors().text}, text: "link in use"});
  return {
    hasGauges: false,
    ramp,
    legend: hasNetwork ? [...legend, ...networkLegend()] : legend,
    drawings: ([run]) => [
      heatmapDrawing(ramp, panels),
      ...(hasNetwork ? [networkDrawing(run, panels, describeTraffic)] : []),
    ],
  };
}
