// Saving verdicts, and undoing them.

import { ask } from "./api.js";
import { $, element, fill, openDialog, showStatus } from "./dom.js";
import { followingQuestion, goTo, markAndDraw, nextWord } from "./navigation.js";
import { idsOf, marked, markedDecision, markedHistory, pairOf, pairsOf, questions, redraw, sameIds, sampling, staleShown, state, updateView } from "./state.js";
import { capital, commentOf, counted, signature, verdictOf } from "./wording.js";

export const reviewer = () => $("reviewer").value.trim();

// What this tab has saved, and where. It outlives a reload, and no other tab sees it.
const stepsKey = () => `steps ${state.about.source} ${state.about.target}`;
export const ownSteps = () => JSON.parse(sessionStorage.getItem(stepsKey()) ?? "[]");
const keepSteps = (steps) => sessionStorage.setItem(stepsKey(), JSON.stringify(steps.slice(-500)));

let refused = null; // the step that met a conflict, and what was to follow it

async function send(step) {
  showStatus("Saving…");
  try {
    const outcome = await ask("decide", { sense: state.marked[0] }, { reviewer: reviewer(), seen: [...state.seen], ...step });
    for (const id of outcome.made) state.seen.add(id);
    state.totals = outcome.totals;
    updateView(outcome.view);
    if (!outcome.view) state.list = await ask("words", state.filters);
    return outcome;
  } catch (error) {
    showStatus(step.undone ? "Not undone" : "Not saved");
    throw error;
  }
}

export async function save(step, afterwards = () => {}) {
  const [sense, target] = state.marked;
  const { made } = await send(step).catch((error) => {
    if (error.kind === "conflict") showConflict(error, () => save({ ...step, insist: true }, afterwards));
    throw error;
  });
  if (made.length) keepSteps([...ownSteps(), { made, sense, target }]);
  showStatus(made.length ? "Saved" : "Nothing changed");
  afterwards();
  redraw();
  return made;
}

function showConflict({ message, decisions }, retry) {
  refused = retry;
  const shown = decisions.map((decision) =>
    element("p", { class: "notice" }, element("b", {}, capital(verdictOf(decision))), ` · ${signature(decision)} `, commentOf(decision)),
  );
  fill($("conflict-text"), element("p", {}, message), shown, element("p", { class: "soft" }, "Either way, the history keeps what was said."));
  openDialog()?.close();
  $("conflict").showModal();
}

export function insist() {
  $("conflict").close();
  return refused();
}

// Deciding the same senses again is the other look that a stale decision waited for.
function answeredBy(ids, verdict) {
  const shareASense = (other) => ids.some((id, side) => id !== null && id === other[side]);
  const answers = ({ about, decision }) =>
    about && (sameIds(about, ids) || (verdict !== "reject" && [verdict, decision.verdict].includes("no match") && shareASense(about)));
  return staleShown().filter(answers).map((renewal) => renewal.decision.id);
}

const verdictOn = (ids, verdict) => ({ source_id: ids[0], target_id: ids[1], verdict, answers: answeredBy(ids, verdict) });

// Only a key moves on. After a click the pair stays, so that a second click cannot decide one that nobody has read.
export async function judge(ids, verdict, byKey) {
  const isAsked = (question) => sameIds(question, ids) || (ids.includes(null) && question[0] === state.marked[0]);
  const wasOpen = sampling() ? state.list.items[state.at].open : questions().some(isAsked);
  await save({ verdicts: [verdictOn(ids, verdict)] });
  if (!byKey || !wasOpen) return;
  const saved = $("pair").textContent;
  if (!sampling()) markAndDraw(...(followingQuestion() ?? state.marked));
  else if (!state.list.items[state.at].open) await nextWord();
  if (saved !== $("pair").textContent) showStatus(`Saved. ${saved}`); // it is no longer in view
}

export function judgeMarked(verdict, byKey) {
  const pair = pairOf(...state.marked);
  const said = verdict === "accept" && pair ? (pair.link ?? pair.offered_as) : verdict;
  return marked(1) && judge(state.marked, said, byKey);
}

export const noMatch = (side, byKey) => marked(side) && judge(state.marked.map((id, at) => (at === side ? id : null)), "no match", byKey);

export function agreeWithMethod() {
  const verdicts = questions().flatMap((ids) => {
    if (pairOf(...ids)?.link) return [verdictOn(ids, "accept")];
    // Where its link was rejected, the method never said that nothing matches.
    return pairsOf(ids[0]).some((pair) => pair.proposed) ? [] : [verdictOn([ids[0], null], "no match")];
  });
  return save({ verdicts });
}

// Of several who said the same, a reviewer clears their own word.
export function clear() {
  const decision = markedDecision();
  if (!decision) return showStatus("Nothing to clear");
  const isOwn = (said) => said.live && said.reviewer === reviewer() && said.verdict === decision.verdict && sameIds(said.about, idsOf(decision));
  return save({ withdrawn: [(markedHistory().find(isOwn) ?? decision).id] });
}

export const dismiss = (renewal) => renewal && save({ withdrawn: [renewal.decision.id] });

export async function confirm(renewal) {
  if (renewal && !(await save({ confirmed: [renewal.decision.id] })).length) {
    showStatus(renewal.about ? "Not confirmed: a newer decision says otherwise" : "Not confirmed: a sense has gone");
  }
}

export async function confirmAll() {
  const made = await save({ confirm_all: true });
  showStatus(`${counted(made.length, "decision")} confirmed`);
}

export async function undo() {
  const steps = ownSteps();
  const last = steps.pop();
  if (!last) return showStatus("Nothing to undo");
  await send({ undone: last.made }).catch((error) => {
    if (["refused", "conflict"].includes(error.kind)) keepSteps(steps);
    throw new Error(error.message);
  });
  keepSteps(steps);
  await goTo(last.sense ? last : { filters: { ...state.filters, list: "stale", search: "" } });
  showStatus("Undone");
}
