// Moments as people type them. These are the forms of replay/analyses/when.c.
import {page} from "./load.js";
import {formatCount, formatExactMs} from "./format.js";
import {firstAbove} from "./lookup.js";
import {leadRun, toClock, withinRange} from "./clock.js";

/** @typedef {{time: number, message?: string} | {time?: number, problem: string}} FoundMoment */

/** @type {Record<string, number>} */
const TIME_UNITS = {ns: 1, us: 1e3, µs: 1e3, ms: 1e6, s: 1e9, min: 6e10};

/**
 * NaN unless it is a number and a unit of time.
 * @param {string} text
 */
export function parseTime(text) {
  const match = /^\+?((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?) *(ns|us|µs|ms|s|min)$/.exec(
    text.toLowerCase(),
  );
  return text === "0" ? 0 : match ? Math.round(Number(match[1]) * TIME_UNITS[match[2]]) : NaN;
}

/**
 * @param {Run} run
 * @returns {FoundMoment}
 */
export function worstMoment(run) {
  if (!run.worst) return {problem: `${run.label} has no reload, wait or load, so no worst moment.`};
  return inPage({
    time: toClock(run, run.worst.time),
    message: `The worst moment of ${run.label} is ${run.worst.what}.`,
  });
}

/**
 * @param {number} count
 * @returns {FoundMoment}
 */
function afterTasks(count) {
  const {taskCount} = leadRun();
  const {progress} = leadRun().tables;
  if (count > taskCount)
    return {problem: `task:${count} is past the run's last, which is task:${taskCount}.`};
  const row = firstAbove(progress.done, count) - 1;
  if (progress.done[row] === count) return {time: progress.time[row]};
  return {problem: `Task ${formatCount(count)} ends outside this page. ${rangeText()}`};
}

/**
 * That share of the window or, where runs are aligned by progress, of the tasks.
 * @param {number} percent
 * @returns {FoundMoment}
 */
function atPercent(percent) {
  const {taskCount, window} = leadRun();
  if (page.clock.byProgress && taskCount) return afterTasks(Math.ceil((percent * taskCount) / 100));
  return {time: window.start + Math.round((percent / 100) * (window.end - window.start))};
}

/**
 * @param {string} name such as "7", "7.2" or "7#3"
 * @returns {FoundMoment}
 */
function inIteration(name) {
  const {iterations} = page.clock;
  if (name in iterations)
    return {time: iterations[name], message: `The middle of iteration ${name}.`};
  const known = Object.keys(iterations).filter((key) => /^\d+$/.test(key));
  const [first, last] = [known[0], known[known.length - 1]];
  return {
    problem: known.length
      ? `iteration:${name} has no task; the run's iterations go from ${first} to ${last}.`
      : "The trace numbers no iteration; give a time or task:N.",
  };
}

function rangeText() {
  const {start, end} = page.clock.range;
  return `It covers ${formatExactMs(start)} ms to ${formatExactMs(end)} ms.`;
}

/**
 * @param {FoundMoment} found
 * @returns {FoundMoment}
 */
function inPage(found) {
  if (found.time === undefined || found.time === withinRange(found.time)) return found;
  return {
    time: withinRange(found.time),
    problem: `${formatExactMs(found.time)} ms is outside this page. ${rangeText()}`,
  };
}

/**
 * @param {Clock["gap"]} found the gap, or the divergence
 * @returns {FoundMoment}
 */
function comparedMoment({time, text}) {
  return time === null ? {problem: `${text}.`} : inPage({time, message: `${text}.`});
}

/**
 * That moment, with the timeline zoomed to the time around it.
 * @param {Clock["gap"]} found the gap, or the divergence
 * @returns {Partial<State>}
 */
export function showingComparedMoment(found) {
  const [start, end] = [found.window.start, found.window.end].map(withinRange);
  return {...comparedMoment(found), ...(end > start ? {span: {start, end}} : {})};
}

/**
 * @param {string} typed
 * @returns {FoundMoment | null} null if it is no form of moment
 */
export function findMoment(typed) {
  const text = typed.trim().toLowerCase();
  const task = /^task:(\d+)$/.exec(text);
  const iteration = /^iteration:(\d+(?:\.\d+)?(?:#\d+)?)$/.exec(text);
  const percent = /^.+%$/.test(text) ? Number(text.slice(0, -1)) : NaN;
  if (text === "worst") return worstMoment(page.runs[0]);
  if (text === "diverge" || text === "gap")
    return comparedMoment(text === "gap" ? page.clock.gap : page.clock.divergence);
  if (task) return inPage(afterTasks(Number(task[1])));
  if (iteration) return inPage(inIteration(iteration[1]));
  if (percent >= 0 && percent <= 100) return inPage(atPercent(percent));
  return Number.isNaN(parseTime(text)) ? null : inPage({time: parseTime(text)});
}

/** A moment in each form that this page can follow. */
export function exampleMoments() {
  const {window, iterations, gap, divergence} = page.clock;
  const middle = Number(((window.start + window.end) / 2).toPrecision(3));
  const {done} = leadRun().tables.progress;
  const forms = [
    `${formatExactMs(withinRange(middle))}ms`,
    "40%",
    done.length > 2 && `task:${done[done.length >> 1]}`,
    ...Object.keys(iterations)
      .slice(0, 1)
      .map((name) => `iteration:${name}`),
    page.runs[0].worst && "worst",
    divergence.time !== null && "diverge",
    gap.time !== null && "gap",
  ].filter((form) => form && !("problem" in (findMoment(form) || {})));
  return forms.join(", ");
}
