// The details of a link, and of a node.
import {page} from "./load.js";
import {add} from "./dom.js";
import {formatBytes, formatCount, formatCounted, formatSpan} from "./format.js";
import {describeWorkersOf} from "./lane_content.js";
import {countAt, isKept, nodeCounts, rowsOf} from "./lookup.js";
import {linkChoice, linkName, nodeChoice} from "./names.js";
import {describeCargo} from "./steps.js";
import {addChoiceLink, addTable} from "./tile_details.js";

/**
 * A row of a table of what has happened so far, and in the whole run.
 * @param {import("./details.js").DetailsBuilder} builder
 * @param {Element} body
 * @param {string} name
 * @param {number | null} total
 * @param {(moment: Moment) => number} soFar
 * @param {(value: number) => string} format
 */
function addTotalRow({live}, body, name, total, soFar, format) {
  const row = add(body, "tr");
  add(row, "th", name);
  live(add(row, "td"), (moment) => (total === null ? "unknown" : format(soFar(moment))));
  add(add(row, "td"), "b", total === null ? "unknown" : format(total));
}

/**
 * @param {import("./details.js").DetailsBuilder} builder
 * @param {number} index of the link
 */
export function addLinkDetails(builder, index) {
  const {run, section} = builder;
  const {transfers, events} = run.tables;
  const link = run.links[index];
  const about = add(section, "p", "From ");
  addChoiceLink(about, run.nodes[link.from].name, nodeChoice(run, link.from));
  about.append(" to ");
  addChoiceLink(about, run.nodes[link.to].name, nodeChoice(run, link.to));
  about.append(link.busy ? `; busy for ${link.busy}${link.rate ? `, at ${link.rate}` : ""}.` : ".");

  const body = addTable(section, ["", "so far", "whole run"]);
  /** @type {(column: Column) => (moment: Moment) => number} */
  const soFar = (column) => (moment) => countAt(transfers, column, index, moment);
  addTotalRow(builder, body, "transfers", link.transfers, soFar(transfers.transfers), formatCount);
  addTotalRow(
    builder,
    body,
    "sent",
    page.sizeless ? null : link.bytes,
    soFar(transfers.bytes),
    formatBytes,
  );
  if (!page.sizeless)
    addTotalRow(builder, body, "in bytes", link.bytes, soFar(transfers.bytes), formatCount);

  const rows = rowsOf(transfers, index).filter((row) => isKept(run, transfers.event[row]));
  builder.history(
    {
      run,
      events: rows.map((row) => transfers.event[row]),
      describe(i) {
        const row = rows[i];
        const span = events.time[transfers.until[row]] - events.time[transfers.event[row]];
        const text = describeCargo(run, row) + (span ? `, in ${formatSpan(span)}` : "");
        return transfers.reload[row]
          ? {text: `${text} (reload)`, kind: "reload"}
          : {text, kind: "load"};
      },
    },
    builder.addHistorySection(),
  );
}

/**
 * @param {import("./details.js").DetailsBuilder} builder
 * @param {number} index of the node
 */
function addLinksOfNode({run, section}, index) {
  const links = run.links.flatMap(({from, to}, link) =>
    from === index || to === index ? [link] : [],
  );
  if (!links.length) return;
  const body = addTable(section, ["link, in the whole run", "transfers", "sent"]);
  for (const link of links) {
    const row = add(body, "tr");
    addChoiceLink(add(row, "th"), linkName(run, link), linkChoice(run, link));
    add(row, "td", formatCount(run.links[link].transfers));
    add(row, "td", page.sizeless ? "unknown" : formatBytes(run.links[link].bytes));
  }
}

/**
 * @param {import("./details.js").DetailsBuilder} builder
 * @param {number} index of the node
 * @param {boolean} named whether it needs a heading of its own
 */
export function addNodeDetails(builder, index, named) {
  const {run, section, live} = builder;
  const node = run.nodes[index];
  if (named) add(section, "h4", node.name);
  if (node.peakTiles !== null) {
    /** @type {(tiles: number, bytes: number | null) => string} */
    const held = (tiles, bytes) =>
      formatCounted(tiles, "tile") +
      (page.sizeless || bytes === null ? "" : `, ${formatBytes(bytes)}`);
    live(add(section, "p"), (moment) => {
      const {tiles, heldBytes} = nodeCounts(moment, index);
      const peak = held(Number(node.peakTiles), node.peakBytes);
      return `It holds ${held(tiles, heldBytes)}. Its peak is ${peak}.`;
    });
  }
  const body = addTable(section, ["", "so far", "whole run"]);
  /** @type {[string, "loads" | "bytes" | "reloads" | "evictions"][]} */
  const rows = [
    ["loads", "loads"],
    ["loaded", "bytes"],
    ["reloads", "reloads"],
    ["evictions", "evictions"],
  ];
  for (const [name, what] of rows) {
    addTotalRow(
      builder,
      body,
      name,
      node[what],
      (moment) => nodeCounts(moment, index)[what],
      what === "bytes" ? formatBytes : formatCount,
    );
  }
  if (node.activities.length) {
    const times = node.activities.map(({name, time}) => `${time} ${name}`).join(", ");
    const ran = node.tasks ? `It ran ${formatCounted(node.tasks, "task")}. ` : "";
    const estimated = node.timeIsEstimate ? ", as estimated" : "";
    add(section, "p", `${ran}The time of its workers${estimated}: ${times}.`);
  }
  if (run.workers.some((worker) => worker.node === index)) {
    live(add(section, "p", "", "lines"), () =>
      ["Now:", ...describeWorkersOf(run, index)].join("\n"),
    );
  }
  addLinksOfNode(builder, index);
}
