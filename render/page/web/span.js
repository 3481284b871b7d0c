// The span is the part of the page's clock that the timeline shows.
import {page} from "./load.js";
import {clamp} from "./format.js";
import {withinRange} from "./clock.js";
import {watchGestures} from "./gestures.js";
import {state, update} from "./state.js";
import {pointAt} from "./status.js";

/** In nanoseconds. */
const SHORTEST_SPAN = 100;

/**
 * The span of that length and start, moved into the page's range.
 * @param {number} start
 * @param {number} length
 */
function fitSpan(start, length) {
  const {range} = page.clock;
  const fitted = Math.round(Math.min(Math.max(length, SHORTEST_SPAN), range.end - range.start));
  const from = Math.round(clamp(start, range.start, range.end - fitted));
  return {start: from, end: from + fitted};
}

/**
 * The time at a place of the timeline, from 0 at its left to 1 at its right.
 * @param {number} place
 */
export function timeAtPlace(place) {
  return state.span.start + place * (state.span.end - state.span.start);
}

/** @param {number} time */
export function placeOfTime(time) {
  return (time - state.span.start) / (state.span.end - state.span.start);
}

/**
 * Zooms about a place of the timeline, which then moves by `shift`.
 * @param {number} factor
 */
export function zoomSpan(factor, place = clamp(placeOfTime(state.time), 0, 1), shift = 0) {
  const {start, end} = fitSpan(0, (state.span.end - state.span.start) / factor);
  update({span: fitSpan(timeAtPlace(place) - (place + shift) * (end - start), end - start)});
}

/**
 * The span that has the moment in it: the present one, or else one as long.
 * @param {Pick<State, "span" | "time" | "playing">} place
 */
export function spanAroundMoment({span, time, playing}) {
  const length = span.end - span.start;
  if (span.start <= time && time <= span.end) return span;
  const {window} = page.clock;
  if (length >= window.end - window.start)
    return {start: Math.min(span.start, time), end: Math.max(span.end, time)};
  return fitSpan(time - length * (playing ? 0.02 : 0.5), length);
}

/**
 * On a canvas of the timeline, a press moves the moment, and the wheel or two fingers the span.
 * @param {HTMLElement} canvas
 * @param {(time: number, point: Point) => string} describe what is at that point
 * @param {boolean} scrolls
 */
export function watchTimeline(canvas, describe, scrolls) {
  /** @param {Point} point */
  const timeAt = ({x}) => withinRange(timeAtPlace(clamp(x / canvas.clientWidth, 0, 1)));
  watchGestures(canvas, {
    tap: (point) =>
      update({time: timeAt(point), playing: false, message: describe(timeAt(point), point)}, true),
    drag: (point) => update({time: timeAt(point), playing: false}),
    zoom: ({x}, factor, by) => zoomSpan(factor, x / canvas.clientWidth, by.x / canvas.clientWidth),
    hover: (point) => pointAt(point && (() => describe(timeAt(point), point))),
    scrolls,
  });
}
