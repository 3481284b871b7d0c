// From the page's clock to each run's, and to the frames that set the pace of playing.
// Both are looked up in what render/page/clock_data.c took from the movie's schedule.
import {page} from "./load.js";
import {clamp, formatClock} from "./format.js";
import {eventAt, firstAbove} from "./lookup.js";
import {currentView, state} from "./state.js";

export function leadRun() {
  return page.runs[page.clock.lead];
}

/**
 * The value of `ys` at `x` of `xs`, on straight lines between the points. It stays within them.
 * @param {ArrayLike<number>} xs
 * @param {ArrayLike<number>} ys
 * @param {number} x
 */
function interpolate(xs, ys, x) {
  const next = firstAbove(xs, x);
  if (next === 0 || next === xs.length) return ys[Math.max(next - 1, 0)];
  return (
    ys[next - 1] + ((x - xs[next - 1]) / (xs[next] - xs[next - 1])) * (ys[next] - ys[next - 1])
  );
}

/**
 * @param {Run} run
 * @param {number} time on the page's clock
 */
export function toRunTime(run, time) {
  const {pace} = run.tables;
  return pace.clock.length ? Math.round(interpolate(pace.clock, pace.time, time)) : time;
}

/**
 * @param {Run} run
 * @param {number} time of the run
 */
export function toClock(run, time) {
  const {pace} = run.tables;
  return pace.clock.length ? Math.round(interpolate(pace.time, pace.clock, time)) : time;
}

/** @param {number} time */
export function withinRange(time) {
  return clamp(Math.round(time), page.clock.range.start, page.clock.range.end);
}

/**
 * The moment just after an event. One that the clock does not reach gives its nearest end.
 * @param {Run} run
 * @param {number} event
 * @returns {{time: number, stop: Stop | null}}
 */
export function momentOfEvent(run, event) {
  const own = run.tables.events.time[event];
  const time = toClock(run, own);
  const reached =
    time === withinRange(time) && (page.runs.length === 1 || (0 <= own && own <= run.window.end));
  return {time: withinRange(time), stop: reached ? {run: run.index, event} : null};
}

/** @type {{times: number[], numbers: number[]} | null} */
let frameCurve = null;

function framesAndTimes() {
  const {frames} = page.clock;
  frameCurve = frameCurve || {
    times: frames.map(({time}) => time),
    numbers: frames.map((_, i) => i),
  };
  return frameCurve;
}

export function lastFrame() {
  return page.clock.frames.length - 1;
}

/** Whether each frame is one event, with nothing between them. */
export function isPacedByEvents() {
  return page.clock.frames[0].step !== null;
}

/** The frame that is shown, with a fraction between two. */
export function currentFrame() {
  const {stop} = state;
  const stepped =
    stop && isPacedByEvents()
      ? page.clock.frames.findIndex(
          ({step}) => step && step.run === stop.run && step.event === stop.event,
        )
      : -1;
  return stepped >= 0
    ? stepped
    : interpolate(framesAndTimes().times, framesAndTimes().numbers, state.time);
}

/**
 * @param {number} frame may have a fraction
 * @returns {{time: number, stop: Stop | null}}
 */
export function momentOfFrame(frame) {
  const {time, step} = page.clock.frames[clamp(Math.floor(frame), 0, lastFrame())];
  if (step) return {time, stop: step};
  return {
    time: Math.round(interpolate(framesAndTimes().numbers, framesAndTimes().times, frame)),
    stop: null,
  };
}

/** How much of the run passes in a second of playing, on average. */
export function timePerSecond() {
  const {window, fps} = page.clock;
  return ((window.end - window.start) / lastFrame()) * fps * state.speed;
}

/** The marks of events at or before this time of the page's clock are gone. */
function fadedTime() {
  if (state.stop) return state.time - 1;
  const frame = currentFrame() - page.clock.fade * lastFrame() * state.speed;
  const outside = state.time !== clamp(state.time, page.clock.window.start, page.clock.window.end);
  return frame < 0 || outside
    ? state.time - ((page.clock.fade * lastFrame()) / page.clock.fps) * timePerSecond()
    : momentOfFrame(frame).time;
}

/**
 * The run as the current view shows it at a time of the page's clock. It has no marks.
 * @param {Run} run
 * @param {number} clockTime
 * @param {Stop | null} stop
 * @returns {Moment}
 */
export function momentAt(run, clockTime, stop = null) {
  const view = currentView();
  const stopsHere = stop !== null && stop.run === run.index;
  let time =
    stopsHere && page.clock.byProgress
      ? run.tables.events.time[stop.event]
      : toRunTime(run, clockTime);
  const isOver = time >= run.window.end && !stopsHere;
  const finished = isOver && page.runs.length > 1;
  if (finished) time = run.window.end;
  const event = stopsHere ? stop.event : eventAt(run, time);
  const countedFrom =
    view.accumulates && page.clock.countsFromStart
      ? eventAt(run, toRunTime(run, page.clock.window.start) - 1)
      : -1;
  const endsOnTotals = isOver && view.counts && time === run.window.end;
  const countedTo = finished
    ? run.tables.events.time.length
    : endsOnTotals && run.totalsTime !== null
      ? eventAt(run, run.totalsTime)
      : event;
  return {run, time, event, faded: time, finished, countedFrom, countedTo};
}

/** Each run at the moment that is shown. */
export function currentMoments() {
  const faded = fadedTime();
  return page.runs.map((run) => {
    const moment = momentAt(run, state.time, state.stop);
    return {...moment, faded: Math.min(toRunTime(run, faded), moment.time - 1)};
  });
}

/** @param {Moment} moment */
export function tasksDone({run, time}) {
  const {progress} = run.tables;
  return progress.done[Math.max(firstAbove(progress.time, time) - 1, 0)];
}

/**
 * Rounded down, so that 100 means all tasks.
 * @param {Moment} moment
 */
export function percentDone(moment) {
  return Math.floor((100 * tasksDone(moment)) / moment.run.taskCount);
}

/**
 * A time of the page's clock, with digits enough to tell `step` apart.
 * @param {number} time
 * @param {number} step
 */
export function clockText(time, step) {
  return formatClock(time, leadRun().window.end, step);
}
