// The views that colour a tile by one number: loads, reloads, evictions, presence, age and order.
import {page} from "./load.js";
import {scheme} from "./dom.js";
import {formatCount, formatSpan, sumOf} from "./format.js";
import {clockText, momentAt} from "./clock.js";
import {countAt, isResident, lastBusy, moveSamples, rowAt} from "./lookup.js";
import {prepareMarks} from "./marks.js";
import {findGreatest, groupValue, rampColor, rampForPage, rampLegend} from "./ramp.js";
import {currentView, shownPanels} from "./state.js";
import {samplesOf} from "./tile_drawing.js";

function currentScale() {
  return /** @type {Scale} */ (currentView().scale);
}

/**
 * @param {Ramp["format"]} format
 * @param {(samples: Sample[]) => number} valueOf NaN for none
 * @returns {Coloring}
 */
function heatColoring(format, valueOf, scale = currentScale()) {
  const ramp = rampForPage({...scale, format});
  return {
    ramp,
    legend: rampLegend(ramp),
    style(samples) {
      const value = valueOf(samples);
      if (Number.isNaN(value)) return {fill: scheme().rampZero};
      return {
        fill: rampColor(ramp, value),
        label: ramp.kind === "whole" ? ramp.format(value) : undefined,
      };
    },
    describe(samples) {
      const value = valueOf(samples);
      const lacking = page.isDifference ? "equal" : ramp.none;
      return `${ramp.title.toLowerCase()}: ${Number.isNaN(value) ? lacking : ramp.format(value)}`;
    },
  };
}

/**
 * The sum of `term` over the copies of a cell, or its difference between two runs. NaN for 0.
 * @param {Sample[]} samples
 * @param {(sample: Sample, copy: number) => number} term
 */
function sumOverCopies(samples, term) {
  return groupValue(samples, (sample) => sumOf(sample.copies, (copy) => term(sample, copy))) || NaN;
}

/**
 * @param {"loads" | "reloads" | "evictions"} what
 * @returns {Coloring}
 */
export function countColoring(what) {
  /** @param {Sample[]} samples */
  const valueOf = (samples) =>
    sumOverCopies(samples, ({moment}, copy) => {
      const {loads, changes} = moment.run.tables;
      return what === "evictions"
        ? countAt(changes, changes.evictions, copy, moment)
        : countAt(loads, loads[what], copy, moment);
    });
  const most = findGreatest((moments) => {
    let greatest = 0;
    for (const panel of shownPanels()) {
      const samples = samplesOf(moments, [panel]);
      page.grids.forEach(({columns, rows}, grid) => {
        for (let cell = 0; cell < columns * rows; cell++) {
          moveSamples(samples, grid, cell);
          greatest = Math.max(greatest, Math.abs(valueOf(samples)) || 0);
        }
      });
    }
    return greatest;
  });
  const scale = {...currentScale(), title: `${currentScale().title} so far`, most};
  const coloring = heatColoring(formatCount, valueOf, scale);
  if (what !== "loads" || page.isDifference || page.runs.every((run) => run.knowsResidency))
    return coloring;
  // With no residency this is the default view, so it shows the transfers too.
  const mark = prepareMarks(["transfers"], coloring.legend);
  return {...coloring, style: (samples) => mark(coloring.style(samples), samples[0])};
}

/**
 * How long the copy has been resident, in all.
 * @param {Moment} moment
 * @param {number} copy
 */
function residentTime({run, event, time}, copy) {
  const {changes, events} = run.tables;
  const row = rowAt(changes, copy, event);
  return row < 0
    ? 0
    : changes.residentFor[row] +
        (changes.resident[row] ? time - events.time[changes.event[row]] : 0);
}

export function presenceColoring() {
  const starts = page.runs.map((run) => momentAt(run, page.clock.window.start));
  const formatShare = (/** @type {number} */ share) => `${Number(share.toFixed(1))}%`;
  return heatColoring(formatShare, (samples) =>
    sumOverCopies(samples, ({moment, nodeCount}, copy) => {
      const start = starts[moment.run.index];
      const share =
        moment.time <= start.time
          ? Number(isResident(moment, copy))
          : (residentTime(moment, copy) - residentTime(start, copy)) / (moment.time - start.time);
      return (100 * share) / nodeCount;
    }),
  );
}

export function ageColoring() {
  return heatColoring(formatSpan, ([sample]) => {
    const {moment} = sample;
    const {changes, uses, events} = moment.run.tables;
    const [copy] = sample.copies;
    if (copy === undefined || (moment.run.knowsResidency && !isResident(moment, copy))) return NaN;
    const gained = moment.run.knowsResidency
      ? events.time[changes.event[rowAt(changes, copy, moment.event)]]
      : -Infinity;
    const since = Math.max(gained, lastBusy(uses, copy, moment));
    return since === -Infinity ? NaN : moment.time - since;
  });
}

export function orderColoring() {
  const {least, most} = currentScale();
  const formatTime = (/** @type {number} */ time) => clockText(time, (most - least) / 200);
  return heatColoring(formatTime, ([sample]) => {
    const {moment} = sample;
    const {writes, events} = moment.run.tables;
    const [copy] = sample.copies;
    const row = copy === undefined ? -1 : rowAt(writes, copy, moment.event);
    if (row < 0) return NaN;
    const last = writes.until[row] > moment.event ? writes.event[row] : writes.until[row];
    return last <= moment.countedFrom ? NaN : events.time[last];
  });
}
