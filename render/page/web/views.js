// The views that the page can paint, by the names of --view.
import {ageColoring, countColoring, orderColoring, presenceColoring} from "./heat_views.js";
import {
  nextUseColoring,
  overviewColoring,
  ownerColoring,
  stateColoring,
} from "./residency_views.js";
import {tilePicture} from "./tile_drawing.js";
import {trafficPicture} from "./traffic_view.js";

/** @type {Record<string, () => Picture>} */
export const PICTURES = {
  state: () => tilePicture(stateColoring()),
  overview: () => tilePicture(overviewColoring()),
  loads: () => tilePicture(countColoring("loads")),
  reloads: () => tilePicture(countColoring("reloads")),
  evictions: () => tilePicture(countColoring("evictions")),
  presence: () => tilePicture(presenceColoring()),
  age: () => tilePicture(ageColoring()),
  "next-use": () => tilePicture(nextUseColoring()),
  order: () => tilePicture(orderColoring()),
  owner: () => tilePicture(ownerColoring()),
  traffic: () => trafficPicture(),
};
