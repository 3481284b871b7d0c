// The numbers above the grids: of each run, and of each panel's nodes.
import {page} from "./load.js";
import {add, setText} from "./dom.js";
import {
  formatBytes,
  formatCount,
  formatCounted,
  formatSigned,
  formatSpan,
  sumOf,
} from "./format.js";
import {percentDone, tasksDone} from "./clock.js";
import {nodeCounts} from "./lookup.js";
import {groupValue} from "./ramp.js";
import {countedNodes, nodesOfPanels, state} from "./state.js";

/**
 * Keeps one element for each number, with its unit after it.
 * @param {HTMLElement} line
 * @param {string[][]} readouts
 */
export function showReadouts(line, readouts) {
  while (line.children.length > readouts.length) line.children[readouts.length].remove();
  readouts.forEach(([value, unit], i) => {
    const item = line.children[i] || add(line, "span");
    if (!item.children.length)
      item.append(document.createElement("b"), document.createElement("span"));
    setText(item.children[0], value);
    setText(item.children[1], ` ${unit}`);
  });
}

/**
 * @param {number} count
 * @param {string} noun
 */
function countReadout(count, noun) {
  return [
    page.isDifference ? formatSigned(count, formatCount) : formatCount(count),
    noun + (Math.abs(count) === 1 ? "" : "s"),
  ];
}

/** @param {Moment} moment */
function progressReadout(moment) {
  return page.runs.length > 1
    ? [`${percentDone(moment)}%`, "done"]
    : [formatCount(tasksDone(moment)), `of ${formatCounted(moment.run.taskCount, "task")}`];
}

/** @param {Moment[]} moments of one group */
export function runReadouts(moments) {
  const readouts = moments.flatMap((moment) => {
    const {run} = moment;
    const nodes = countedNodes(run).filter((node) => run.nodes[node].loads !== null);
    const moved = sumOf(
      nodes,
      (node) => nodeCounts(moment, node)[page.sizeless ? "loads" : "bytes"],
    );
    const whose = moments.length > 1 ? ` in ${run.label}` : "";
    const where = state.panels && !whose ? " to these nodes" : whose;
    const own = [];
    if (nodes.length && page.sizeless) own.push([formatCount(moved), `transfers${where}`]);
    else if (nodes.length) own.push([formatBytes(moved), `moved${where}`]);
    if (moment.finished)
      own.push([formatSpan(run.window.end - run.window.start), `in all${whose}`]);
    else if (run.taskCount && !whose) own.push(progressReadout(moment));
    return own;
  });
  return page.shows.counts ? readouts : [];
}

/**
 * The counts of those panels' nodes, what they hold, and how full they are, which may be unknown.
 * @param {Moment[]} moments of one group
 * @param {number[]} panels
 * @param {boolean} hasGauge
 */
export function panelReadouts(moments, panels, hasGauge) {
  /** @param {keyof ReturnType<typeof nodeCounts>} what */
  const now = (what) =>
    groupValue(moments, (moment) =>
      sumOf(nodesOfPanels(moment.run, panels), (node) => nodeCounts(moment, node)[what]),
    );
  const nodes = moments.flatMap(({run}) =>
    nodesOfPanels(run, panels).map((node) => run.nodes[node]),
  );
  const counts = /** @type {const} */ (["loads", "reloads", "evictions"])
    .filter(
      (what) =>
        page.shows.counts &&
        nodes.every((node) => node[what] !== null) &&
        nodes.some((node) => node[what]),
    )
    .map((what) => countReadout(now(what), what.slice(0, -1)));
  if (!hasGauge || !page.shows.gauges || nodes.length === 0 || nodes[0].peakTiles === null)
    return {counts, levels: [], share: null};
  const {limit, peakBytes, peakTiles} = nodes[0];
  const levels = [countReadout(now("tiles"), "tile")];
  if (page.sizeless) return {counts, levels, share: now("tiles") / (peakTiles || 1)};
  levels.push([formatBytes(now("heldBytes")), limit ? `of ${formatBytes(limit)}` : ""]);
  return {counts, levels, share: now("heldBytes") / (limit || peakBytes || 1)};
}
