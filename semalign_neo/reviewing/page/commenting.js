// The comment dialog. What is typed is kept as a draft until it is saved.

import { run } from "./api.js";
import { reviewer, save } from "./deciding.js";
import { $, element, fill, openDialog } from "./dom.js";
import { idsOf, markedDecision, markedHistory, redraw, sameIds, senseOf, state } from "./state.js";
import { resource } from "./wording.js";

let subject = null; // the ids that the open dialog names

const markedSubject = () => (markedDecision() ? idsOf(markedDecision()) : state.marked);
const draftKey = (ids) => JSON.stringify(["draft", resource(0), resource(1), ...ids]);
export const markedDraft = () => localStorage.getItem(draftKey(markedSubject()));

function ownDecision(ids) {
  const isVerdict = (said) => !["comment", "withdrawal", "undo"].includes(said.verdict);
  return markedHistory().find((said) => said.live && isVerdict(said) && said.reviewer === reviewer() && sameIds(said.about, ids));
}

function keepDraft() {
  if (!subject) return;
  const text = $("comment").value;
  if (text.trim() && text !== ownDecision(subject)?.comment) localStorage.setItem(draftKey(subject), text);
  else localStorage.removeItem(draftKey(subject));
}

// It takes the focus at once, or the next letters would act as keys. Which pair is marked is known a moment later.
export function openComment() {
  subject = null;
  $("comment").value = "";
  $("commenter").showModal();
  run(() => {
    if (!state.view) return $("commenter").close();
    subject = markedSubject();
    const named = subject.map((id, side) => senseOf(side, id));
    $("comment-title").textContent = `Comment on ${named.filter(Boolean).map((sense) => `“${sense.lemmas[0] ?? sense.id}”`).join(" and ")}`;
    fill(
      $("comment-senses"),
      named.map((sense, side) => sense && element("p", { class: "gloss", dir: "auto" }, element("b", {}, `${resource(side)}: `), sense.gloss)),
    );
    const earlier = markedDraft() ?? ownDecision(subject)?.comment ?? "";
    $("comment").value = [earlier, $("comment").value].filter(Boolean).join(" ");
    keepDraft();
  });
}

// On one's own decision it becomes that decision's comment. Anywhere else it stands by itself, under its author's name.
// The dialog closes at once, so that the next letters are keys again, and comes back if the comment is not saved.
export function saveComment() {
  $("commenter").close();
  run(async () => {
    const [ids, comment, own] = [subject, $("comment").value, ownDecision(subject)];
    const verdict = { source_id: ids[0], target_id: ids[1], verdict: own ? (own.relation ?? own.verdict) : "comment", comment };
    await save({ verdicts: [verdict] }, () => localStorage.removeItem(draftKey(ids))).catch((error) => {
      if (!openDialog()) $("commenter").showModal();
      throw error;
    });
  });
}

$("comment").addEventListener("input", keepDraft);
$("commenter").addEventListener("close", () => run(redraw, { keepError: true }));
