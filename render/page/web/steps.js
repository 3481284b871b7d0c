// Stepping by event: from the start of one load or task, or one eviction, to the next.
import {page} from "./load.js";
import {formatBytes} from "./format.js";
import {momentOfEvent, toClock, toRunTime} from "./clock.js";
import {eventAt, isKept, rowAfter, rowAt, rowsOfEvent, subjectOf} from "./lookup.js";
import {linkName, phraseText, runPrefix, tileName} from "./names.js";
import {countedNodes, state} from "./state.js";

/**
 * The run's nearest step on the counted nodes: after `event`, or else at or before it. -1 if there
 * is none.
 * @param {Run} run
 * @param {number} event
 * @param {boolean} forward
 */
function nearestStep(run, event, forward) {
  const {arrivals, evictions, tasks} = run.tables;
  const nodes = new Set(countedNodes(run));
  const find = forward ? rowAfter : rowAt;
  /** @type {number[]} */
  const found = [];
  for (const node of nodes) {
    for (const table of [arrivals, evictions]) found.push(table.event[find(table, node, event)]);
  }
  run.workers.forEach(({node}, worker) => {
    let row = nodes.has(node) ? find(tasks, worker, event) : -1;
    const isOwn = () => row >= tasks.starts[worker] && row < tasks.starts[worker + 1];
    while (isOwn() && !tasks.picked[row]) row += forward ? 1 : -1;
    if (isOwn()) found.push(tasks.event[row]);
  });
  const steps = found.filter((step) => step !== undefined && isKept(run, step));
  return steps.length ? steps.reduce((a, b) => (a < b === forward ? a : b)) : -1;
}

/**
 * The moment of the next or the last step of any run, or null if there is none. Steps of the same
 * time come in the order of their runs.
 * @param {boolean} forward
 */
export function neighbouringStep(forward) {
  const {stop} = state;
  const candidates = page.runs
    .flatMap((run) => {
      const time = toRunTime(run, state.time);
      const isBehind = !stop || run.index < stop.run;
      const from =
        stop && stop.run === run.index
          ? stop.event - (forward ? 0 : 1)
          : eventAt(run, isBehind ? time : time - 1);
      const event = nearestStep(run, from, forward);
      return event >= 0 && momentOfEvent(run, event).stop
        ? [{run, event, time: toClock(run, run.tables.events.time[event])}]
        : [];
    })
    .sort((a, b) => a.time - b.time || a.run.index - b.run.index);
  const next = forward ? candidates[0] : candidates[candidates.length - 1];
  return next ? momentOfEvent(next.run, next.event) : null;
}

/**
 * The copies that an event loads, evicts or uses, each with its tile and the words for that.
 * @param {Run} run
 * @param {number} event
 */
export function copiesOfEvent(run, event) {
  const {changes, loads, uses, copies} = run.tables;
  return [changes, loads, uses].flatMap((table) =>
    rowsOfEvent(run, table, event).map((row) => {
      const copy = subjectOf(table, row);
      return {
        node: copies.node[copy],
        tile: subjectOf(copies, copy),
        phrase: run.phrases[table.phrase[row]],
      };
    }),
  );
}

/**
 * "gemm on GPU 0: reads A:0,1 A:0,2; writes A:1,2"
 * @param {Run} run
 * @param {number} row of `tasks`
 */
export function describeTask(run, row) {
  const {tasks} = run.tables;
  const used = copiesOfEvent(run, tasks.event[row]);
  const lists = ["read", "write"].flatMap((kind) => {
    const names = used
      .filter(({phrase}) => phrase.kind === kind)
      .map(({tile}) => tileName(run, tile));
    return names.length ? [`${kind}s ${names.join(" ")}`] : [];
  });
  return (
    `${run.kernels[tasks.kernel[row]]} on ${run.workers[subjectOf(tasks, row)].name}` +
    (lists.length ? `: ${lists.join("; ")}` : "")
  );
}

/**
 * What a transfer carries: "A:3,5, 3.52 MiB".
 * @param {Run} run
 * @param {number} row of `transfers`
 */
export function describeCargo(run, row) {
  const {transfers} = run.tables;
  const tiles = copiesOfEvent(run, transfers.event[row]).map(({tile}) => tileName(run, tile));
  const parts = [tiles.join(" "), page.sizeless ? "" : formatBytes(transfers.size[row])];
  return parts.filter(Boolean).join(", ") || "a transfer";
}

/** @param {Stop} stop */
export function describeStop({run: index, event}) {
  const run = page.runs[index];
  const {tasks, transfers, arrivals, registrations} = run.tables;
  const [task] = rowsOfEvent(run, tasks, event);
  const [transfer] = rowsOfEvent(run, transfers, event);
  const [arrival] = rowsOfEvent(run, arrivals, event);
  const [registration] = rowsOfEvent(run, registrations, event);
  const copies = copiesOfEvent(run, event);
  let text = "";
  if (task !== undefined) {
    text = `Start of ${describeTask(run, task)}`;
  } else if (copies.length) {
    const names = copies.map(({tile}) => tileName(run, tile));
    text = `${names.join(" ")}: ${phraseText(copies[0].phrase)}`;
  } else if (transfer !== undefined) {
    text = `${linkName(run, subjectOf(transfers, transfer))}: ${describeCargo(run, transfer)}`;
  } else if (arrival !== undefined) {
    text = `${run.nodes[subjectOf(arrivals, arrival)].name} loads data`;
  } else if (registration !== undefined) {
    const phrase = run.phrases[registrations.phrase[registration]];
    text = `${tileName(run, subjectOf(registrations, registration))}: ${phrase.text}`;
  }
  return text && runPrefix(run) + text;
}
