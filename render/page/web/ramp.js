// From a value to its colour, on a scale whose top may depend on the reader's choice of nodes.
import {page} from "./load.js";
import {scheme} from "./dom.js";
import {clamp, formatSigned} from "./format.js";
import {momentAt} from "./clock.js";
import {runGroups} from "./state.js";

/**
 * In a difference, the scale runs as far to either side of 0, and values have signs.
 * @param {Ramp} ramp
 * @returns {Ramp}
 */
export function rampForPage(ramp) {
  return page.isDifference
    ? {...ramp, least: -ramp.most, format: (value) => formatSigned(value, ramp.format)}
    : ramp;
}

/**
 * @param {Ramp} ramp
 * @param {number} value
 */
export function rampColor({kind, least, most}, value) {
  const {ramp, rampZero} = scheme();
  const margin = kind === "whole" ? 0.5 : 0;
  const place =
    kind === "logarithmic"
      ? Math.log(Math.max(value, least) / least) / Math.log(most / least)
      : (value - least + margin) / (most - least + 2 * margin);
  return page.isDifference && value === 0
    ? rampZero
    : ramp[Math.floor(clamp(place * ramp.length, 0, ramp.length - 1))];
}

/**
 * @param {Ramp} ramp
 * @returns {LegendEntry[]}
 */
export function rampLegend({none}) {
  const {ramp, rampZero} = scheme();
  return page.isDifference
    ? [ramp[0], ramp[ramp.length - 1]].map((fill, run) => ({
        style: {fill},
        text: `more in ${page.runs[run].label}`,
      }))
    : [{style: {fill: rampZero}, text: none}];
}

/**
 * The top of a scale: the greatest that `measure` gives for any group of runs, and at least 1.
 * @param {(moments: Moment[]) => number} measure
 */
export function findGreatest(measure) {
  let greatest = 1;
  for (const time of page.clock.scaleTimes) {
    for (const runs of runGroups())
      greatest = Math.max(greatest, measure(runs.map((run) => momentAt(run, time))));
  }
  return greatest;
}

/**
 * The value of a group: that of its one run, or the second's less the first's.
 * @template T
 * @param {T[]} group
 * @param {(member: T) => number} value
 */
export function groupValue(group, value) {
  return group.length > 1 ? value(group[1]) - value(group[0]) : value(group[0]);
}
