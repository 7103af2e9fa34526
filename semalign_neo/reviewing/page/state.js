// What the page knows. Side 0 is the source, and side 1 the target.

export const state = {
  about: { version: "" },
  totals: null,
  filters: { list: "open", pos: "", search: "" },
  list: { items: [], total: 0, next: null },
  at: -1, // the word's place in the list
  view: null,
  guests: [], // target senses that were found or reached through the hierarchy
  marked: [null, null], // ids
  side: 0,
  seen: new Set(), // statements that may be replaced without asking
};

// Actions change the state and then call `redraw`, so that they need not know the modules that draw.
let draw;
export const drawWith = (given) => (draw = given);
export const redraw = () => draw();

export function senses(side) {
  if (!state.view) return [];
  if (side === 0) return state.view.sources;
  const own = state.view.targets;
  return [...own, ...state.guests.filter((guest) => !own.some((sense) => sense.id === guest.id))];
}

export const senseOf = (side, id) => senses(side).find((sense) => sense.id === id);
export const placeOf = (side, id) => senses(side).findIndex((sense) => sense.id === id);
export const marked = (side) => senseOf(side, state.marked[side]);
export const idsOf = (about) => [about.source_id ?? null, about.target_id ?? null];
export const sameIds = (one, other) => one[0] === other[0] && one[1] === other[1];
export const pairsOf = (sourceId) => state.view?.pairs.filter((pair) => pair.source_id === sourceId) ?? [];
export const pairOf = (sourceId, targetId) => pairsOf(sourceId).find((pair) => pair.target_id === targetId);
export const markedPair = () => pairOf(...state.marked);
export const sampling = () => Boolean(state.list.items[state.at]?.target);
export const staleShown = () => (state.view ? state.view.stale : state.list.stale) ?? [];

// The decision on the marked pair, or else a "no match" on one of its senses.
export const markedDecision = () => markedPair()?.decision ?? marked(state.side)?.decision ?? marked(1 - state.side)?.decision;

export function markedHistory() {
  const subjects = [state.marked, [state.marked[0], null], [null, state.marked[1]]];
  return state.view?.history.filter((statement) => subjects.some((ids) => sameIds(ids, statement.about))) ?? [];
}

const strongestFirst = (a, b) => Boolean(b.link) - Boolean(a.link) || (b.strength ?? 0) - (a.strength ?? 0);

// For each sense that is not settled: the method's links, or else its best candidate that is left, or else itself.
export function questions() {
  return senses(0).flatMap((sense) => {
    if (sense.settled) return [];
    const left = pairsOf(sense.id).filter((pair) => !pair.decision && !senseOf(1, pair.target_id).decision);
    const links = left.sort(strongestFirst).filter((pair) => pair.link);
    return links.length ? links.map(idsOf) : [[sense.id, left[0]?.target_id ?? null]];
  });
}

// Without a target, a source sense brings its likeliest partner.
export function mark(sourceId, targetId) {
  const source = senseOf(0, sourceId) ?? senses(0)[0];
  const target = senseOf(1, targetId)?.id ?? pairsOf(source?.id).sort(strongestFirst)[0]?.target_id ?? senses(1)[0]?.id;
  state.marked = [source?.id ?? null, target ?? null];
}

export function markGuest(sense) {
  if (!senseOf(1, sense.id)) state.guests.push({ ...sense, guest: true });
  state.side = 1;
  mark(state.marked[0], sense.id);
}

// The same word again, after a change.
export function updateView(view) {
  const target = marked(1);
  state.view = view;
  if (target && !senseOf(1, target.id)) state.guests.push({ ...target, decision: null });
  mark(...state.marked);
  if (view) updateItems([view]);
}

export function updateItems(words) {
  for (const item of state.list.items) {
    const word = words.find((changed) => changed.word === item.word);
    if (word && !item.target) item.open = word.open;
    const pair = item.target && item.word === state.view?.word && pairOf(item.sense, item.target);
    if (pair) item.open = !(pair.decision ?? senseOf(0, item.sense).decision ?? senseOf(1, item.target).decision);
  }
}
