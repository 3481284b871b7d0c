// Finds what the tables say of a moment. Nothing here works out a state: each is a row's.

/**
 * The first place from `low` up to `high` whose key is above `value`, or else `high`.
 * @param {ArrayLike<number>} keys
 * @param {number} value
 */
export function firstAbove(keys, value, low = 0, high = keys.length) {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (keys[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The subject's last row at or before the event, or -1.
 * @param {EventTable} table
 * @param {number} subject
 * @param {number} event
 */
export function rowAt(table, subject, event) {
  const first = table.starts[subject];
  const next = firstAbove(table.event, event, first, table.starts[subject + 1]);
  return next > first ? next - 1 : -1;
}

/**
 * The subject's first row after the event, or -1.
 * @param {EventTable} table
 * @param {number} subject
 * @param {number} event
 */
export function rowAfter(table, subject, event) {
  const end = table.starts[subject + 1];
  const next = firstAbove(table.event, event, table.starts[subject], end);
  return next < end ? next : -1;
}

/**
 * 0 before the subject's first row.
 * @param {EventTable} table
 * @param {Column} column
 * @param {number} subject
 * @param {number} event
 */
export function valueAt(table, column, subject, event) {
  const row = rowAt(table, subject, event);
  return row < 0 ? 0 : column[row];
}

/**
 * The count that a moment shows.
 * @param {EventTable} table
 * @param {Column} column
 * @param {number} subject
 * @param {Moment} moment
 */
export function countAt(table, column, subject, moment) {
  return (
    valueAt(table, column, subject, moment.countedTo) -
    (moment.countedFrom < 0 ? 0 : valueAt(table, column, subject, moment.countedFrom))
  );
}

/**
 * @param {Table} table
 * @param {number} subject
 */
export function rowsOf(table, subject) {
  const rows = [];
  for (let row = table.starts[subject]; row < table.starts[subject + 1]; row++) rows.push(row);
  return rows;
}

/**
 * @param {Table} table
 * @param {number} row
 */
export function subjectOf(table, row) {
  return firstAbove(table.starts, row) - 1;
}

/** @type {WeakMap<EventTable, {first: Int32Array, next: Int32Array}>} */
const rowsByEvent = new WeakMap();

/**
 * The rows of all subjects that have this event.
 * @param {Run} run
 * @param {EventTable} table
 * @param {number} event
 */
export function rowsOfEvent(run, table, event) {
  let chains = rowsByEvent.get(table);
  if (!chains) {
    chains = {
      first: new Int32Array(run.tables.events.time.length).fill(-1),
      next: new Int32Array(table.event.length),
    };
    for (let row = table.event.length - 1; row >= 0; row--) {
      chains.next[row] = chains.first[table.event[row]];
      chains.first[table.event[row]] = row;
    }
    rowsByEvent.set(table, chains);
  }
  const rows = [];
  for (let row = chains.first[event]; row >= 0; row = chains.next[row]) rows.push(row);
  return rows;
}

/**
 * The last event at or before the time, or -1.
 * @param {Run} run
 * @param {number} time
 */
export function eventAt(run, time) {
  return firstAbove(run.tables.events.time, time) - 1;
}

/**
 * Whether the page has all of the run around this event. It also has a few events outside that.
 * @param {Run} run
 * @param {number} event
 */
export function isKept(run, event) {
  const time = run.tables.events.time[event];
  return run.kept.start <= time && time <= run.kept.end;
}

/**
 * @param {Moment} moment
 * @param {number} copy
 */
export function isResident({run, event}, copy) {
  return valueAt(run.tables.changes, run.tables.changes.resident, copy, event) > 0;
}

/**
 * The tile's copies that are resident, on any node.
 * @param {Moment} moment
 * @param {number} tile
 */
export function residentCopies(moment, tile) {
  const {starts} = moment.run.tables.copies;
  const copies = [];
  for (let copy = starts[tile]; copy < starts[tile + 1]; copy++) {
    if (isResident(moment, copy)) copies.push(copy);
  }
  return copies;
}

/**
 * Moves the samples to a cell, and returns whether it has a tile.
 * @param {Sample[]} samples
 * @param {number} grid
 * @param {number} cell
 */
export function moveSamples(samples, grid, cell) {
  let any = false;
  for (const sample of samples) {
    const {tileAt, tables} = sample.moment.run;
    const {starts, node} = tables.copies;
    const tile = (sample.tile = tileAt[grid][cell]);
    if (sample.copies.length) sample.copies = [];
    if (tile < 0) continue;
    for (let copy = starts[tile]; copy < starts[tile + 1]; copy++) {
      if (sample.nodes[node[copy]]) sample.copies.push(copy);
    }
    any = true;
  }
  return any;
}

/**
 * When the subject was last busy with a row of the table: the moment's own time if it still is,
 * and -Infinity if it never was.
 * @param {EventTable<"until">} table
 * @param {number} subject
 * @param {Moment} moment
 */
export function lastBusy(table, subject, {run, event, time}) {
  const row = rowAt(table, subject, event);
  if (row < 0) return -Infinity;
  return table.until[row] > event ? time : run.tables.events.time[table.until[row]];
}

/**
 * @param {EventTable<"until">} table
 * @param {number} subject
 * @param {Moment} moment
 */
export function isBusy(table, subject, moment) {
  return valueAt(table, table.until, subject, moment.event) > Math.max(moment.event, 0);
}

/**
 * What is true of the tile at the moment.
 * @param {Moment} moment
 * @param {number} tile
 * @param {"bytes" | "owner" | "shrink"} what
 */
export function tileNow({run, event}, tile, what) {
  const {tiles, revisions} = run.tables;
  const row = rowAt(revisions, tile, event);
  return row < 0 ? tiles[what][tile] : revisions[what][row];
}

/** The delay of a copy that only a task after the cut of the trace could need. */
export const UNKNOWN_DELAY = Number.MAX_VALUE;

/**
 * How long until a task needs the copy: 0 if one is using it, and Infinity if it is dead.
 * @param {Moment} moment
 * @param {number} copy
 */
export function nextUseDelay(moment, copy) {
  const {uses, events, copies} = moment.run.tables;
  if (isBusy(uses, copy, moment)) return 0;
  const row = rowAfter(uses, copy, moment.event);
  if (row < 0 || uses.liveFrom[row] > moment.event)
    return moment.run.isCut && moment.event >= copies.knownUntil[copy] ? UNKNOWN_DELAY : Infinity;
  return Math.max(events.time[uses.neededAt[row]] - moment.time, 0);
}

/**
 * The node's counts at the moment.
 * @param {Moment} moment
 * @param {number} node
 */
export function nodeCounts(moment, node) {
  const {levels, arrivals, evictions} = moment.run.tables;
  return {
    tiles: valueAt(levels, levels.tiles, node, moment.event),
    heldBytes: valueAt(levels, levels.bytes, node, moment.event),
    loads: countAt(arrivals, arrivals.loads, node, moment),
    reloads: countAt(arrivals, arrivals.reloads, node, moment),
    bytes: countAt(arrivals, arrivals.bytes, node, moment),
    evictions: countAt(evictions, evictions.evictions, node, moment),
  };
}

/**
 * The table and the row of what the worker is doing, or null if it is idle.
 * @param {Run} run
 * @param {number} worker
 * @param {number} time
 * @returns {{what: "makingRoom" | "loading" | "collectives" | "tasks", row: number} | null}
 */
export function activityAt(run, worker, time) {
  for (const what of /** @type {const} */ (["makingRoom", "loading", "collectives"])) {
    const {starts, start, end} = run.tables[what];
    const row = firstAbove(start, time, starts[worker], starts[worker + 1]) - 1;
    if (row >= starts[worker] && time < end[row]) return {what, row};
  }
  const event = eventAt(run, time);
  const row = rowAt(run.tables.tasks, worker, event);
  return row >= 0 && run.tables.tasks.until[row] > event ? {what: "tasks", row} : null;
}
