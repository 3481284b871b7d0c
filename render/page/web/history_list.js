// A list of events in which each row is a link to its moment.
import {page} from "./load.js";
import {add, addButton} from "./dom.js";
import {formatAlignedMs, formatCount, formatCounted, formatExactMs} from "./format.js";
import {addPlaceLink} from "./address.js";
import {momentOfEvent} from "./clock.js";
import {firstAbove} from "./lookup.js";

/** A longer history is shown a part at a time. Its text is always copied whole. */
const ROWS_AT_ONCE = 1000;

/**
 * @typedef {object} EventList
 * @property {Run} run
 * @property {number[]} events in order
 * @property {(index: number) => {text: string, kind: string}} describe one of them
 */

/**
 * @param {EventList} list
 * @param {number} index
 */
function timeOfRow({run, events}, index) {
  return formatAlignedMs(run.tables.events.time[events[index]]);
}

/**
 * With tabs between the columns.
 * @param {EventList} list
 */
export function historyText(list) {
  return [
    "time (ms)\tevent",
    ...list.events.map((_, i) => `${timeOfRow(list, i)}\t${list.describe(i).text}`),
  ].join("\n");
}

/**
 * Returns the function that marks how far the run has come.
 * @param {Element} parent
 * @param {EventList} list
 * @returns {(moment: Moment) => void}
 */
export function addHistory(parent, list) {
  const {run, events} = list;
  const clock = page.runs.length > 1 ? "from the first task" : "of the trace";
  const part = run.isWhole
    ? ""
    : `, from ${formatExactMs(run.kept.start)} ms to ${formatExactMs(run.kept.end)} ms alone`;
  add(
    parent,
    "p",
    `${formatCounted(events.length, "event")}${part}. Times are ms ${clock}.`,
    "note",
  );
  const box = add(parent, "div", "", "history");
  /** @type {HTMLElement[]} */
  let rows = [];
  let first = -1;
  let past = -1;

  /** @param {number} from */
  const build = (from) => {
    first = Math.max(0, Math.min(from, events.length - ROWS_AT_ONCE));
    const later = events.length - first - ROWS_AT_ONCE;
    /** @param {number} by */
    const turn = (by) => {
      build(first + by);
      /** @type {HTMLElement} */ (box.querySelector("a")).focus();
    };
    box.textContent = "";
    if (first > 0) addButton(box, `${formatCount(first)} earlier`, () => turn(-ROWS_AT_ONCE));
    const items = add(box, "ol");
    rows = events.slice(first, first + ROWS_AT_ONCE).map((event, i) => {
      const {text, kind} = list.describe(first + i);
      const row = add(items, "li", "", kind);
      const link = addPlaceLink(row, "", () => momentOfEvent(run, event));
      add(link, "span", timeOfRow(list, first + i), "time");
      link.append(" ");
      add(link, "span", text);
      return row;
    });
    if (later > 0) addButton(box, `${formatCount(later)} later`, () => turn(ROWS_AT_ONCE));
  };

  return (moment) => {
    const before = past;
    past = firstAbove(events, moment.event);
    if (past === before) return;
    if (first < 0 || past < first || past > first + ROWS_AT_ONCE) build(past - ROWS_AT_ONCE / 2);
    for (const row of box.querySelectorAll(".latest")) row.classList.remove("latest");
    if (past > first) rows[past - 1 - first].classList.add("latest");
    const latest = rows[Math.max(past - 1 - first, 0)];
    if (
      latest &&
      (latest.offsetTop < box.scrollTop ||
        latest.offsetTop + latest.offsetHeight > box.scrollTop + box.clientHeight)
    ) {
      box.scrollTop = latest.offsetTop - box.clientHeight / 2;
    }
  };
}
