// Ranks on their process grid, or one process's nodes in a ring, with an arrow for each link.
import {page} from "./load.js";
import {colorOn, colors, setFont, smallText} from "./dom.js";
import {clamp} from "./format.js";
import {activityAt, lastBusy} from "./lookup.js";
import {freshness} from "./marks.js";
import {linkChoice, linkName, nodeChoice} from "./names.js";
import {isChosen, nodesOfPanels, state} from "./state.js";

/** Links that are not in use are drawn only if there are this few. */
const FEW_LINKS = 64;
const CURVE_POINTS = 12;
/** In pixels: how near a finger or the pointer must come to an arrow. */
const ARROW_REACH = 9;

/** @returns {LegendEntry[]} */
export function networkLegend() {
  const {wait, shared} = colors();
  /** @param {"loading" | "collectives"} what */
  const occurs = (what) => page.runs.some(({tables}) => tables[what].start.length);
  return [
    ...(occurs("loading") ? [{style: {fill: wait}, text: "waiting for data"}] : []),
    ...(occurs("collectives") ? [{style: {fill: shared}, text: "in a collective"}] : []),
  ];
}

/**
 * Each rank has a square of side 1, and its nodes stand in a ring there.
 * @param {Run} run
 * @param {number[]} nodes
 */
function placeNodes(run, nodes) {
  /** @type {Map<number, number[]>} */
  const ranks = new Map();
  for (const node of nodes)
    ranks.set(run.nodes[node].rank, [...(ranks.get(run.nodes[node].rank) || []), node]);
  const size = {width: 1, height: 1};
  /** @type {Map<number, Point & {radius: number}>} */
  const discs = new Map();
  for (const own of ranks.values()) {
    const [column, row] = [run.nodes[own[0]].column, run.nodes[own[0]].row].map((place) =>
      Math.max(place, 0),
    );
    const radius = own.length > 1 ? Math.min(0.12, 0.7 / own.length) : 0.24;
    const reach = own.length > 1 ? (ranks.size > 1 ? 0.42 : 0.48) - radius : 0;
    own.forEach((node, i) => {
      const angle = (2 * Math.PI * i) / own.length;
      discs.set(node, {
        x: column + 0.5 - reach * Math.sin(angle),
        y: row + 0.5 - reach * Math.cos(angle),
        radius,
      });
    });
    size.width = Math.max(size.width, column + 1);
    size.height = Math.max(size.height, row + 1);
  }
  return {size, discs};
}

/**
 * It is bent to its right, so that opposite arrows part, and long ones pass the discs between.
 * @param {Point & {radius: number}} from
 * @param {Point & {radius: number}} to
 */
function arrowPoints(from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy) || 1;
  const bend = length > 1.2 ? 0.62 / length : 0.16;
  const [start, end] = [(1.1 * from.radius) / length, 1 - (1.1 * to.radius) / length];
  return Array.from({length: CURVE_POINTS}, (_, i) => {
    const t = start + ((end - start) * i) / (CURVE_POINTS - 1);
    const bulge = 2 * t * (1 - t) * bend;
    return {x: from.x + t * dx - bulge * dy, y: from.y + t * dy + bulge * dx};
  });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point[]} points in pixels
 * @param {number} thickness
 * @param {string} color
 */
function paintArrow(pen, points, thickness, color) {
  const [before, tip] = points.slice(-2);
  const angle = Math.atan2(tip.y - before.y, tip.x - before.x);
  const head = Math.min(
    4 + 2.2 * thickness,
    Math.hypot(tip.x - points[0].x, tip.y - points[0].y) / 2,
  );
  pen.strokeStyle = pen.fillStyle = color;
  pen.lineWidth = thickness;
  pen.beginPath();
  for (const {x, y} of points.filter(
    (point) => Math.hypot(tip.x - point.x, tip.y - point.y) > head,
  ))
    pen.lineTo(x, y);
  pen.lineTo(tip.x - 0.8 * head * Math.cos(angle), tip.y - 0.8 * head * Math.sin(angle));
  pen.stroke();
  pen.beginPath();
  pen.moveTo(tip.x, tip.y);
  for (const side of [-0.45, 0.45])
    pen.lineTo(tip.x - head * Math.cos(angle + side), tip.y - head * Math.sin(angle + side));
  pen.fill();
}

/**
 * From a point to the nearest part of a line.
 * @param {Point} point
 * @param {Point[]} line
 */
function distanceToLine(point, line) {
  return Math.min(
    ...line.slice(1).map((end, i) => {
      const [dx, dy] = [end.x - line[i].x, end.y - line[i].y];
      const along =
        ((point.x - line[i].x) * dx + (point.y - line[i].y) * dy) / (dx * dx + dy * dy || 1);
      const t = clamp(along, 0, 1);
      return Math.hypot(line[i].x + t * dx - point.x, line[i].y + t * dy - point.y);
    }),
  );
}

/**
 * By node: its fill.
 * @param {Moment} moment
 */
function nodeFills({run, time, finished}) {
  const {absent, wait, shared} = colors();
  const fills = run.nodes.map(() => absent);
  run.workers.forEach(({node}, worker) => {
    const {what} = (!finished && activityAt(run, worker, time)) || {what: null};
    if (what === "loading" || what === "collectives")
      fills[node] = what === "loading" ? wait : shared;
  });
  return fills;
}

/**
 * @param {Run} run
 * @param {number[]} panels
 * @param {(moment: Moment, link: number) => string} describeLink
 * @returns {Drawing}
 */
export function networkDrawing(run, panels, describeLink) {
  const {size, discs} = placeNodes(run, nodesOfPanels(run, panels));
  const arrows = run.links.flatMap(({from, to}, link) => {
    const [start, end, choice] = [discs.get(from), discs.get(to), linkChoice(run, link)];
    return start && end && choice && from !== to
      ? [{link, choice, ends: [from, to], points: arrowPoints(start, end)}]
      : [];
  });
  /** @param {Moment} moment The arrows that show, the strongest last. */
  const shownArrows = (moment) =>
    arrows
      .map((arrow) => ({
        ...arrow,
        strength:
          moment.finished || !page.shows.marks
            ? 0
            : freshness(moment, lastBusy(run.tables.transfers, arrow.link, moment)),
        chosen: isChosen(arrow.choice),
      }))
      .filter(
        ({strength, chosen, ends}) =>
          strength > (arrows.length > FEW_LINKS && state.playing ? 0.5 : 0) ||
          chosen ||
          arrows.length <= FEW_LINKS ||
          isChosen(nodeChoice(run, ends[0])),
      )
      .sort((a, b) => Number(a.chosen) - Number(b.chosen) || a.strength - b.strength);
  const title = run.rankCount > 1 ? `Ranks, ${size.width}×${size.height}` : "Nodes";

  return {
    title,
    brief: title,
    panels: [],
    choice: null,
    size,
    margins: () => ({left: 0, top: 0, bottom: 0}),
    paint(pen, {x, y, pitch}, [moment]) {
      const {text, pale, follow} = colors();
      const thickness = Math.max(1, Math.min(pitch / 40, 2.5));
      const shown = shownArrows(moment);
      // Many arrows are faint, or they would bury the nodes.
      const opacity = Math.min(1, Math.max(0.12, FEW_LINKS / 2 / shown.length));
      for (const {points, strength, chosen} of shown) {
        const line = points.map((point) => ({x: x + point.x * pitch, y: y + point.y * pitch}));
        pen.globalAlpha = chosen ? 1 : opacity;
        paintArrow(pen, line, thickness * (chosen ? 1.8 : 1), chosen ? follow : pale);
        pen.globalAlpha = chosen ? 0 : strength * opacity;
        paintArrow(pen, line, thickness, text);
        pen.globalAlpha = 1;
      }
      const fills = nodeFills(moment);
      pen.textAlign = "center";
      for (const [node, disc] of discs) {
        const {brief} = page.panels[run.panelOf[node]];
        const radius = disc.radius * pitch;
        pen.fillStyle = fills[node];
        pen.beginPath();
        pen.arc(x + disc.x * pitch, y + disc.y * pitch, radius, 0, 2 * Math.PI);
        pen.fill();
        pen.strokeStyle = follow;
        pen.lineWidth = 3;
        if (isChosen(nodeChoice(run, node)) || isChosen({kind: "rank", rank: run.nodes[node].rank}))
          pen.stroke();
        const fitting = Math.min(1.3 * radius, (2.8 * radius) / brief.length, 1.4 * smallText());
        setFont(pen, fitting);
        pen.fillStyle = colorOn(fills[node]);
        if (fitting >= 0.7 * smallText())
          pen.fillText(brief, x + disc.x * pitch, y + disc.y * pitch + 0.5);
      }
    },
    find(point, pitch, [moment]) {
      for (const [node, {x, y, radius}] of discs) {
        const choice = nodeChoice(run, node);
        if (choice && Math.hypot(point.x - x, point.y - y) <= radius)
          return {choice, text: run.nodes[node].name};
      }
      const [nearest] = shownArrows(moment)
        .map((arrow) => ({...arrow, distance: distanceToLine(point, arrow.points)}))
        .sort((a, b) => a.distance - b.distance);
      if (!nearest || nearest.distance * pitch > ARROW_REACH) return null;
      return {
        choice: nearest.choice,
        text: `${linkName(run, nearest.link)} · ${describeLink(moment, nearest.link)}`,
      };
    },
  };
}
