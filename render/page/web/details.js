// The panel of the chosen tile, link, node or rank, with a section for each run.
import {page} from "./load.js";
import {add, byId, changeDetector, setText} from "./dom.js";
import {historyText, addHistory} from "./history_list.js";
import {choiceName, linkIn, tileIn} from "./names.js";
import {addLinkDetails, addNodeDetails} from "./node_details.js";
import {state} from "./state.js";
import {addTileDetails} from "./tile_details.js";

/**
 * What a section is built with. `live` text follows the moment.
 * @typedef {object} DetailsBuilder
 * @property {Run} run
 * @property {HTMLElement} section
 * @property {() => HTMLElement} addHistorySection which comes after the sections of all runs
 * @property {(element: Element, text: (moment: Moment) => string) => void} live
 * @property {(refresh: () => void) => void} onRender
 * @property {(list: import("./history_list.js").EventList, parent: Element) => void} history
 */

/** @type {{run: Run, section: HTMLElement, refreshers: Map<unknown, (moment: Moment) => void>,
 *          list: import("./history_list.js").EventList | null}[]} */
let detailSections = [];
const choiceChanged = changeDetector();

/**
 * Returns whether the run has it.
 * @param {DetailsBuilder} builder
 * @param {Choice} choice
 */
function addDetails(builder, choice) {
  const {run} = builder;
  if (choice.kind === "tile" || choice.kind === "link") {
    const index = choice.kind === "tile" ? tileIn(run, choice) : linkIn(run, choice);
    if (index >= 0) (choice.kind === "tile" ? addTileDetails : addLinkDetails)(builder, index);
    return index >= 0;
  }
  const nodes =
    choice.kind === "node"
      ? page.panels[choice.panel].nodes[run.index]
      : run.nodes.flatMap(({rank}, node) => (rank === choice.rank ? [node] : []));
  for (const node of nodes) addNodeDetails(builder, node, choice.kind === "rank");
  return nodes.length > 0;
}

/** @param {Choice} choice */
function buildDetails(choice) {
  const [totals, histories] = [add(byId("details-body"), "div"), add(byId("details-body"), "div")];
  return page.runs.map((run) => {
    /** @param {Element} parent */
    const addSection = (parent) => {
      const added = add(parent, "section");
      if (page.runs.length > 1) add(added, "h3", run.label);
      return added;
    };
    const section = addSection(totals);
    /** @type {typeof detailSections[0]} */
    const own = {run, section, refreshers: new Map(), list: null};
    const found = addDetails(
      {
        run,
        section,
        live: (element, text) =>
          own.refreshers.set(element, (moment) => setText(element, text(moment))),
        onRender: (refresh) => own.refreshers.set(refresh, refresh),
        addHistorySection: () => addSection(histories),
        history(list, parent) {
          own.list = list;
          own.refreshers.set("history", addHistory(parent, list));
        },
      },
      choice,
    );
    if (!found) add(section, "p", `This run has no such ${choice.kind}.`);
    return own;
  });
}

/** The panel as plain text, with tabs between the columns of its tables. */
export function detailsText() {
  const parts = detailSections.flatMap(({section, list}) => [
    ...[...section.querySelectorAll("h3, h4, p:not(.note), tr")].map((line) =>
      line instanceof HTMLTableRowElement
        ? [...line.cells].map((cell) => cell.textContent).join("\t")
        : line.textContent,
    ),
    list ? historyText(list) : "",
  ]);
  return [`${byId("details-name").textContent} at ${byId("clock").textContent}`, ...parts].join(
    "\n",
  );
}

/** @param {Moment[]} moments */
export function renderDetails(moments) {
  const {choice} = state;
  if (choiceChanged(JSON.stringify(choice))) {
    byId("details-body").textContent = "";
    byId("details-header").hidden = !choice;
    byId("details-hint").hidden = Boolean(choice);
    setText(byId("details-name"), choice ? choiceName(choice) : "");
    detailSections = choice ? buildDetails(choice) : [];
  }
  for (const {run, refreshers} of state.tab === "details" ? detailSections : []) {
    // The panel counts from the start of the trace, whatever the view does.
    for (const refresh of refreshers.values()) refresh({...moments[run.index], countedFrom: -1});
  }
}
