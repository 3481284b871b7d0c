// The lines of text around the panels, and what a screen reader hears.
import {page} from "./load.js";
import {byId, setText} from "./dom.js";
import {formatBytes, formatCounted, formatExactMs, sumOf} from "./format.js";
import {clockText, currentMoments, leadRun, percentDone, timePerSecond} from "./clock.js";
import {nodeCounts, rowsOf} from "./lookup.js";
import {choiceName, runPrefix, tileIn} from "./names.js";
import {countedNodes, currentView, state, stateListeners} from "./state.js";
import {describeStop} from "./steps.js";
import {currentStory} from "./stories.js";
import {describeResidency} from "./tile_drawing.js";

/** A screen reader hears of a change once no other has followed for this long. */
const ANNOUNCE_AFTER_MS = 400;

/** @type {(() => string) | null} Describes what the pointer is on, at the moment that is shown. */
let pointedAt = null;
/** Whether the reader has chosen something since the last step. */
let choiceIsLatest = false;
let announceTimer = 0;

/** @param {(() => string) | null} describe */
export function pointAt(describe) {
  pointedAt = describe;
  renderStatusLine();
}

/** @param {Moment[]} moments */
function describeChoice(moments) {
  const {choice} = state;
  if (!choice || choice.kind !== "tile") return choice ? choiceName(choice) : "";
  const parts = moments
    .filter(({run}) => tileIn(run, choice) >= 0)
    .map((moment) => {
      const {run} = moment;
      const {copies} = run.tables;
      const reloads = sumOf(rowsOf(copies, tileIn(run, choice)), (copy) => copies.reloads[copy]);
      const counted = run.knowsResidency ? `${formatCounted(reloads, "reload")} in all` : "";
      return page.runs.length > 2 && counted
        ? runPrefix(run) + counted
        : runPrefix(run) +
            [describeResidency(moment, tileIn(run, choice)), counted].filter(Boolean).join("; ");
    });
  return [choiceName(choice), ...parts].join(" · ");
}

/**
 * At a lone run's last task, the counts are still short of those that `stats` prints.
 * @param {Moment} moment
 */
function describeEnd(moment) {
  const {run} = moment;
  if (page.runs.length > 1 || moment.time !== run.window.end) return "";
  const later = sumOf(
    countedNodes(run),
    (node) => Number(run.nodes[node].loads) - nodeCounts({...moment, countedFrom: -1}, node).loads,
  );
  const bytes = sumOf(countedNodes(run), (node) => Number(run.nodes[node].bytes));
  const loads = formatCounted(later, "more load");
  const total = page.sizeless ? "" : `, which bring the total to ${formatBytes(bytes)}`;
  return later > 0
    ? `The tasks are done. After them come ${loads}, such as write-backs${total}.`
    : "";
}

/** @param {Moment[]} moments */
function describeMoment(moments) {
  const story = currentStory();
  const step = story && state.story && state.story.step !== null && story.steps[state.story.step];
  if (state.message) return state.message;
  if (choiceIsLatest && state.choice) return describeChoice(moments);
  if (step) return `${step.heading} ${step.detail}`;
  return (
    (state.stop && describeStop(state.stop)) || describeChoice(moments) || describeEnd(moments[0])
  );
}

function describeView() {
  const {name, subject, accumulates} = currentView();
  const {countsFromStart, window} = page.clock;
  const counted =
    accumulates && countsFromStart ? `, counted from ${formatExactMs(window.start)} ms` : "";
  const choose = name === "traffic" ? "Choose a link or a node" : `${page.square}. Choose one`;
  return `${subject}${counted}. ${choose} for its details.`;
}

export function renderStatusLine(moments = currentMoments()) {
  const text = (pointedAt && pointedAt()) || describeMoment(moments);
  setText(byId("status"), text || describeView());
  byId("status").classList.toggle("hint", !text);
  byId("status").classList.toggle(
    "chosen",
    state.choice !== null && text === describeChoice(moments),
  );
}

/** @param {Moment[]} moments */
function clockLabel(moments) {
  const step = Math.min(
    timePerSecond() / page.clock.fps,
    (state.span.end - state.span.start) / 1000,
  );
  const time = state.stop ? `${formatExactMs(state.time)} ms` : clockText(state.time, step);
  const {taskCount, index} = leadRun();
  return page.clock.byProgress && taskCount ? `${percentDone(moments[index])}% of tasks` : time;
}

/** The line speaks of what the reader did last, so a key or a tap ends what a pointer began. */
export function startStatus() {
  stateListeners.push((changes, isJump) => {
    if ("time" in changes || "choice" in changes) choiceIsLatest = !("time" in changes);
    if (isJump || changes.stop || changes.message || changes.choice || changes.view)
      pointedAt = null;
  });
  // With room for its longest text, the clock moves nothing as it grows.
  const longest = `${formatExactMs(page.clock.range.end).split(".")[0]}.000000 ms`;
  byId("clock").style.minWidth = `${Math.max(longest.length, "100% of tasks".length)}ch`;
}

/** @param {Moment[]} moments */
export function renderStatus(moments) {
  const captions = page.clock.captions.filter(
    ({shown}) => shown.start <= state.time && state.time <= shown.end,
  );
  setText(byId("caption"), captions.length ? captions[captions.length - 1].text : "");
  setText(byId("clock"), clockLabel(moments));
  setText(byId("problem"), state.problem);
  renderStatusLine(moments);

  clearTimeout(announceTimer);
  if (state.playing) {
    setText(byId("announcement"), "Playing");
    return;
  }
  const scrubber = byId("scrubber");
  scrubber.setAttribute("aria-valuenow", formatExactMs(state.time));
  scrubber.setAttribute("aria-valuetext", clockLabel(moments));
  announceTimer = setTimeout(
    () =>
      setText(
        byId("announcement"),
        [clockLabel(moments), describeMoment(moments), byId("caption").textContent]
          .filter(Boolean)
          .join(". "),
      ),
    ANNOUNCE_AFTER_MS,
  );
}
