// Moving between lists, words and senses. The address always says where the page is.

import { ask } from "./api.js";
import { $, showStatus, showWordList } from "./dom.js";
import { mark, marked, placeOf, questions, redraw, sameIds, sampling, senses, state, updateView } from "./state.js";

export function placeInAddress() {
  const { list = "open", pos = "", search = "", sense, target } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return { filters: { list, pos, search }, sense, target };
}

export function addressOf(sense, target) {
  const given = Object.entries({ ...state.filters, sense, target }).filter(([, value]) => value);
  return `#${new URLSearchParams(given)}`;
}

function remember(replace) {
  const address = addressOf(...state.marked);
  if (address !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", address);
}

// Loads a list, and opens the word of `sense` or else the first.
export async function goTo({ filters = state.filters, sense, target }, { replace = false } = {}) {
  state.list = await ask("words", { ...filters, sense, target });
  state.filters = state.list.filters;
  await openAt(state.list.at, { sense: state.list.sense, target, replace });
}

export function filterBy(changed) {
  // Each letter of a search is not a place to go back to.
  const replace = Boolean(state.filters.search && changed.search);
  return goTo({ filters: { ...state.filters, ...changed } }, { replace });
}

export function chooseList(list) {
  $("search").value = "";
  return filterBy({ list, search: "" });
}

export async function openAt(at, { sense, target, replace = false } = {}) {
  if (at >= state.list.items.length - 1 && state.list.next !== null) {
    const { items, next } = await ask("words", { ...state.filters, after: state.list.next });
    Object.assign(state.list, { items: [...state.list.items, ...items], next });
  }
  const item = state.list.items[at];
  const wanted = sense ?? item?.sense;
  const view = wanted ? await ask("word", { sense: wanted }) : null;
  if (!view && state.list.stale && at >= 0) return goTo({});
  Object.assign(state, { at: Math.min(at, state.list.items.length), side: 0, guests: [], view: null });
  updateView(view);
  state.seen = new Set(view?.history.map((statement) => statement.id));
  if (sense) mark(sense, target);
  else if (item?.exact) mark(item.sense, item.target ?? item.other);
  else mark(...(questions()[0] ?? []));
  showStatus("");
  remember(replace);
  redraw();
}

export function pick(at) {
  showWordList(false);
  return openAt(at);
}

export const nextWord = () => openAt(state.at + 1);

export function previousWord() {
  if (state.at > 0) return openAt(state.at - 1);
  return state.list.earlier && goTo({ sense: state.list.earlier });
}

export function markAndDraw(sourceId, targetId) {
  mark(sourceId, targetId);
  remember(true);
  redraw();
}

export function point(side, at) {
  const sense = senses(side)[at];
  if (!sense) return;
  state.side = side;
  showStatus(""); // it was about the pair that is left
  if (side === 1) markAndDraw(state.marked[0], sense.id);
  else markAndDraw(sense.id, sense === marked(0) ? state.marked[1] : null);
}

export const step = (by) => point(state.side, placeOf(state.side, state.marked[state.side]) + by);
export const changeSide = (side) => point(side, placeOf(side, state.marked[side]));

// The open question after the marked one, or undefined.
export function followingQuestion() {
  const open = questions();
  const at = open.findIndex((ids) => sameIds(ids, state.marked) || (ids[0] === state.marked[0] && ids[1] === null));
  if (at >= 0) return open[at + 1];
  return open.find(([sourceId]) => placeOf(0, sourceId) >= placeOf(0, state.marked[0])) ?? open[0];
}

export function nextQuestion() {
  const following = !sampling() && followingQuestion();
  return following ? markAndDraw(...following) : nextWord();
}
