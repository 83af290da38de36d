// Shows a check that has ended, and knows whether it is still about what the form holds.

/** The check on the screen, and the notice that the form has moved on from it. */
let shown = null;
const outdated = el("div", "notice mixed", say("p", "", "The text, the sources or the choices above have changed since this result. Check again to bring it up to date."));

/** Whether the form holds a version of what `ended` checked. Other work gets no credit for its problems. */
function isVersionOf(ended) {
  if (ended.mode === "review") return value("concept") === ended.inputs.concept || (ended.text !== null && areAlike(ended.text, value("text")));
  // A file's words without its tables and notes are not the file, and what they lack is not fixed.
  if (sendsFile() !== (ended.text === null)) return false;
  if (sendsFile()) {
    // The server has yet to read it, so there is only its name to go by, as `paper v2` follows `paper`.
    const [before, now] = [stemOf(ended.name), stemOf(entered.draft.name)];
    return endingOf(ended.name) === endingOf(entered.draft.name) && now.startsWith(before) && !/^[\p{L}\p{N}]/u.test(now.slice(before.length));
  }
  // Any two texts can share a heading or a greeting. This runs at each key press, so a sample must do.
  const [text, claims] = [value("text"), (ended.result.claims ?? []).filter((own) => own.reason !== "not_checkable").slice(0, 100)];
  return areAlike(ended.text, text) || claims.some((own) => text.includes(own.passage));
}

function drawOutdated() {
  outdated.hidden = !shown || JSON.stringify(shown.inputs) === JSON.stringify(inputs());
}

function show(ended) {
  const { view, result } = (shown = ended);
  const workspace = (result.passed !== undefined || result.kind === "review") && new Workspace(view, canCorrect(ended), result.kind === "review");
  const checkAgain = () => {
    form.elements.mode.value = "draft";
    formChanged();
    form.requestSubmit();
  };
  const actions = el("div", "actions", canCorrect(ended) && button("Check the corrected draft", checkAgain, "primary"), downloads(ended));
  // The panel shows these one at a time, and paper has no panel.
  const parts = layout(view, (block, element) => {
    if (view.paper && block.content?.of === "claims" && !block.folded) element.classList.add("printed");
    return element;
  });
  // A review leads with what decides it.
  const lead = parts.findIndex((own) => own.querySelector?.("h2")?.textContent === "What most decides it");
  const top = Math.max(lead, parts.findIndex((own) => own.tagName === "HEADER")) + 1;
  parts.splice(top, 0, ...present(workspace?.standing, actions, workspace?.element));
  byId("result").replaceChildren(outdated, ...parts);
  byId("result").querySelector(".jumps")?.addEventListener("click", (event) => {
    const anchor = event.target.closest("a")?.hash.slice(1);
    const step = anchor && view.paper && view.steps?.find((own) => [own.anchor, `claim-${own.claim}`].includes(anchor));
    if (!step) return;
    event.preventDefault();
    workspace.choose(step.claim ?? step.id, true);
  });
  // A link that took this tab elsewhere would take the model key's field with it.
  byId("result").onclick = ({ target }) => target.closest('a[href^="http"]')?.setAttribute("target", "_blank");
}
