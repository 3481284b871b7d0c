// Playing, and stepping by frame.
import {page} from "./load.js";
import {lessMotion} from "./dom.js";
import {clamp} from "./format.js";
import {currentFrame, isPacedByEvents, lastFrame, momentOfFrame, withinRange} from "./clock.js";
import {state, update} from "./state.js";

/** On the last frame, before it starts again. */
const HOLD_MS = 2000;
/** With reduced motion, playing shows a new still this often. */
const STILL_MS = 1000;
/** After a longer break, as in a hidden tab, it goes on where it was. */
const LONGEST_TICK_MS = 250;
/** It takes at least this many frames to step across a zoomed timeline. */
const FEWEST_STEPS = 20;

/**
 * A frame is what playing passes between two of the movie's, so a slower speed gives finer steps.
 * @param {number} count below 0 to go back
 */
export function stepFrames(count) {
  const {start, end} = page.clock.window;
  const zoom = (end - start) / (state.span.end - state.span.start);
  const largest =
    zoom > 1 ? 2 ** Math.floor(Math.log2(lastFrame() / zoom / FEWEST_STEPS)) : Infinity;
  const size = isPacedByEvents() ? 1 : Math.min(state.speed, largest);
  if (state.time < start || state.time > end) {
    // There are no frames here, so it steps by their usual length, up to the window.
    const time = state.time + count * Math.max((size * (end - start)) / lastFrame(), 1);
    const reached = state.time < start ? Math.min(time, start) : Math.max(time, end);
    update({time: withinRange(reached), playing: false});
    return;
  }
  const from = currentFrame() / size;
  const nearest = Math.round(from);
  // Times are whole nanoseconds, so a frame's own time may give a little more or less than it.
  const whole =
    momentOfFrame(nearest * size).time === state.time
      ? nearest
      : count > 0
        ? Math.floor(from)
        : Math.ceil(from);
  let frame = clamp((whole + count) * size, 0, lastFrame());
  /** @param {number} own */
  const isShown = (own) =>
    JSON.stringify(momentOfFrame(own)) === JSON.stringify({time: state.time, stop: state.stop});
  while (frame > 0 && frame < lastFrame() && isShown(frame)) frame += Math.sign(count) * size;
  update({...momentOfFrame(frame), playing: false});
}

let animation = 0;

export function togglePlay() {
  cancelAnimationFrame(animation);
  if (state.playing) {
    update({playing: false});
    return;
  }
  let frame = currentFrame() >= lastFrame() ? 0 : currentFrame();
  let before = performance.now();
  let shownAt = before;
  const tick = () => {
    if (!state.playing) return;
    const now = performance.now();
    const hasEnded = frame >= lastFrame();
    frame += (Math.min(now - before, LONGEST_TICK_MS) / 1000) * page.clock.fps * state.speed;
    before = now;
    if (hasEnded && now - shownAt >= HOLD_MS) frame = 0;
    const ends = !hasEnded && frame >= lastFrame();
    if (ends || (frame < lastFrame() && (!lessMotion.matches || now - shownAt >= STILL_MS))) {
      shownAt = now;
      update({...momentOfFrame(frame), playing: !(ends && lessMotion.matches)});
    }
    animation = requestAnimationFrame(tick);
  };
  update({...momentOfFrame(frame), playing: true});
  animation = requestAnimationFrame(tick);
}
