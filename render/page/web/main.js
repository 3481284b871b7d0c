// Starts the page, and draws all of its parts after each change.
import {loadPage, page} from "./load.js";
import {
  add,
  brightness,
  byId,
  changeDetector,
  colors,
  darkScreen,
  readDisplay,
  scheme,
  smallText,
} from "./dom.js";
import {followAddress} from "./address.js";
import {renderPanels} from "./run_panels.js";
import {currentMoments} from "./clock.js";
import {renderControls, startControls} from "./controls.js";
import {renderDetails} from "./details.js";
import {renderLanes, startLanes} from "./lanes.js";
import {spanAroundMoment} from "./span.js";
import {state, stateListeners} from "./state.js";
import {renderStatus, startStatus} from "./status.js";
import {renderTimeline, startTimeline} from "./timeline.js";
import {PICTURES} from "./views.js";
import {renderWhy, startWhy} from "./why.js";

const schemeChanged = changeDetector();
let renderRequest = 0;

function render() {
  renderRequest = 0;
  readDisplay();
  if (schemeChanged(scheme())) {
    const {style} = document.documentElement;
    for (const [role, color] of Object.entries(colors())) style.setProperty(`--${role}`, color);
    style.setProperty("color-scheme", brightness(colors().background) < 0.5 ? "dark" : "light");
  }
  const moments = currentMoments();
  renderControls();
  renderStatus(moments);
  renderWhy();
  renderDetails(moments);
  renderPanels(moments);
  renderLanes();
  renderTimeline();
}

function requestRender() {
  renderRequest = renderRequest || requestAnimationFrame(render);
}

/** What the flags that made the page asked for, and what they or its size left out. */
function applyOptions() {
  const families = page.font.split(",").map((family) => family.trim());
  document.body.style.fontFamily = [
    ...families.filter((family) => family !== "sans-serif").map((family) => JSON.stringify(family)),
    "system-ui",
    "sans-serif",
  ].join(", ");
  document.documentElement.style.setProperty("--small", `${smallText()}px`);
  byId("title").hidden = !page.shows.title;
  byId("totals").hidden = page.runs.length > 1;
  byId("clock").hidden = !page.shows.clock;
  byId("timeline").classList.toggle("bare", !page.shows.timeline && !page.opening.workers);
  byId("caption").hidden = page.clock.captions.length === 0;
  byId("notes").textContent = page.notes.join(" · ");
  const omissions = [...page.omissions];
  if (page.views.some(({name}) => name === page.opening.view && !(name in PICTURES))) {
    omissions.push(`A page cannot show the view ${page.opening.view}.`);
  }
  page.views = page.views.filter(({name}) => name in PICTURES);
  for (const text of omissions) add(byId("omissions"), "p", text);
}

async function start() {
  const notice = byId("loading");
  if (!document.getElementById("end")) {
    notice.textContent = "This page was cut short, most likely in download. Download it again.";
    return;
  }
  try {
    await loadPage(String(byId("data").textContent));
  } catch (error) {
    notice.textContent =
      "This page cannot unpack its data. If the file was changed or damaged, download it again. " +
      `It needs a browser from 2023 or later. (${error})`;
    return;
  }
  byId("data").remove();
  applyOptions();
  // The timeline turns to follow the moment, before the address is written. A change that names
  // its own span keeps it, wherever the moment is.
  stateListeners.push((changes) => {
    if ("time" in changes && !("span" in changes)) state.span = spanAroundMoment(state);
    requestRender();
  });
  startStatus();
  followAddress();
  notice.hidden = true;
  byId("explorer").hidden = false;
  startControls();
  startTimeline();
  startLanes();
  startWhy();
  const observer = new ResizeObserver(requestRender);
  for (const id of ["run-panels", "lanes"]) observer.observe(byId(id));
  addEventListener("resize", requestRender);
  darkScreen.addEventListener("change", requestRender);
  render();
}

addEventListener("DOMContentLoaded", start);
