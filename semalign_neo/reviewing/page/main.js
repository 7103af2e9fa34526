// Starting the page, and keeping up with colleagues and other commands.

import { ask, isIdle, run } from "./api.js";
import { addRelations, commands } from "./commands.js";
import { $, openDialog, showError, showStatus } from "./dom.js";
import { buildButtons } from "./draw-footer.js";
import { draw } from "./draw.js";
import "./input.js";
import { addressOf, goTo, placeInAddress } from "./navigation.js";
import { drawWith, state, updateItems, updateView } from "./state.js";
import { verdictOf } from "./wording.js";

const POLL_EVERY = 2000; // milliseconds

async function start() {
  ({ totals: state.totals, ...state.about } = await ask("start"));
  const { source, target, relations } = state.about;
  document.title = `Review ${source} and ${target}`;
  $("names").textContent = `${source} ↔ ${target}`;
  $("source-name").textContent = source;
  $("target-name").textContent = target;
  $("reviewer").value = sessionStorage.getItem("reviewer") ?? state.about.reviewer;
  $("learn").hidden = !state.about.can_learn;
  commands.learn = { group: state.about.can_learn && "The model", label: "Learn from the verdicts and reorder", decides: true, act: learn };
  addRelations(relations);
  buildButtons();
  await followAddress();
}

function followAddress() {
  const place = placeInAddress();
  $("search").value = place.filters.search;
  return goTo(place, { replace: true });
}

// What arrives here is shown but does not count as seen, so replacing it is asked about first.
async function showChanges() {
  const { totals, words, latest } = await ask("changes", { after: state.totals.number });
  state.totals = totals;
  if (state.view) updateView(await ask("word", { sense: state.marked[0] }));
  else if (state.list.stale) state.list = await ask("words", state.filters);
  updateItems(words);
  if (latest) showStatus(`${latest.reviewer || "Someone"}: “${latest.term}” ${verdictOf(latest)}`);
  draw({ scroll: false });
}

async function startAgain() {
  openDialog()?.close();
  await start();
  showStatus("Another command changed the dictionaries or links; this is how they are now");
}

async function learn() {
  showStatus("Learning from the verdicts, and scoring again…");
  const { message } = await ask("learn", {}, {}).finally(() => showStatus(""));
  history.replaceState(null, "", addressOf()); // to open the first word of the new order
  await start();
  $("summary").textContent = message;
  $("summary").hidden = false;
}

let pollError = ""; // it goes when the server is back, while that of a failed save stays

async function poll() {
  if (!isIdle() || document.hidden) return;
  try {
    const { totals } = await ask("changes", { after: state.totals?.number });
    if (pollError && $("error").textContent === pollError) showError("");
    pollError = "";
    if (totals.number > state.totals.number) await run(showChanges, { keepError: true });
  } catch (error) {
    if (error.kind === "outdated") await run(startAgain, { keepError: Boolean(state.view) && $("status").textContent === "Not saved" });
    else showError((pollError = error.message));
  }
}

drawWith(draw);
addEventListener("popstate", () => run(followAddress));
addEventListener("beforeunload", (event) => $("status").textContent === "Saving…" && event.preventDefault());
const keepPolling = () => setTimeout(() => poll().finally(keepPolling), POLL_EVERY);
run(start).then(keepPolling);
