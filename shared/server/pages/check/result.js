// Shows a check that has ended, and knows whether it is still about what the form holds.

/** The check on the screen, and the notice that the form has moved on from it. */
let shown = null;
const outdated = el("div", "notice mixed", say("p", "", "The text, the sources or the choices above have changed since this result. Check again to bring it up to date."));

const stemOf = (name) => name.replace(/\.[^.]*$/, "");

/** Whether the form holds a version of what `ended` checked. Other work gets no credit for its problems. */
function isVersionOf(ended) {
  if (ended.mode === "review") return value("concept") === ended.inputs.concept || areAlike(ended.text, value("text"));
  // Any two texts can share a heading or a greeting. This runs at each key press, so a sample must do.
  const [text, claims] = [value("text"), (ended.result.claims ?? []).filter((own) => own.reason !== "not_checkable").slice(0, 100)];
  if (text) return areAlike(ended.text, text) || claims.some((own) => text.includes(own.passage));
  // The server has yet to read it, so there is only its name to go by, as `paper v2` follows `paper`.
  if (!sendsFile() || !ended.name) return false;
  const [before, now] = [stemOf(ended.name), stemOf(entered.draft.name)];
  return now.startsWith(before) && !/^[\p{L}\p{N}]/u.test(now.slice(before.length));
}

function drawOutdated() {
  outdated.hidden = !shown || JSON.stringify(shown.inputs) === JSON.stringify(inputs());
  if (!outdated.hidden || !shown?.accepted?.length) return;
  // The text is again as it was checked, so no correction stands in it.
  shown.accepted = [];
  keep("last", last);
  show(shown);
}

function show(ended) {
  const { mode: ofMode, text, name, fileId, habits, result, view } = (shown = ended);
  const draft = ofMode === "draft" ? Draft.of(text, result, view) : null;
  for (const position of ended.accepted ?? []) draft.accepted.add(draft.problems[position]);
  const holds = (block, kind) => block.content?.of === kind;
  const stem = stemOf(name ?? ofMode);
  const described = ofMode === "review" && section({ title: "What was reviewed", content: { of: "items", entries: text.split("\n").filter(line).map((own) => ({ text: own })) } });

  const saveReport = () => {
    const parts = layout(view);
    const place = parts.findIndex((own) => own.tagName === "HEADER") + 1 + Number(view.blocks.some((own) => holds(own, "jumps")));
    parts.splice(place, 0, ...present(draft?.still()));
    parts.splice(-1, 0, ...present(described));
    download(`${stem}-report.html`, "text/html", standalone(`${view.head.label.word} · Tribunal`, parts));
  };
  const saveText = () => {
    const holdsOtherFile = entered.draft && entered.draft.id !== fileId && !isVersionOf(ended);
    const corrected = value("text") && !holdsOtherFile ? byId("text").value : draft.corrected();
    // Only a file that was read here keeps its format.
    const ending = habits ? (/\.[^.]*$/.exec(name)?.[0] ?? "") : ".txt";
    download(`${stem}-corrected${ending}`, "text/plain", habits ? withHabits(corrected, habits) : corrected);
  };
  const checkAgain = () => {
    form.elements.mode.value = "draft";
    formChanged();
    form.requestSubmit();
  };
  const actions = el(
    "div",
    "actions",
    draft && button("Check the corrected draft", checkAgain, "primary"),
    button("Download the report", saveReport),
    draft && button("Download the corrected text", saveText),
  );
  const toggle = (claim, problem) =>
    attempt(() => {
      byId("text").value = draft.toggled(claim, problem, byId("text").value);
      ended.accepted = [...draft.accepted].map((own) => draft.problems.indexOf(own));
      keep("last", last);
      formChanged();
    });

  // The panel shows each claim that has a problem, one at a time.
  const parts = layout(view, (block, element) => !(draft && holds(block, "claims") && !block.folded) && element);
  const top = parts.findIndex((own) => own.tagName === "HEADER") + 1;
  const jumps = parts[top]?.querySelector(".jumps") ? 1 : 0;
  parts.splice(top + jumps, 0, ...present(draft?.workspace(toggle)));
  parts.splice(top, 0, actions);
  byId("result").replaceChildren(outdated, ...parts);
  byId("result").querySelector(".jumps")?.addEventListener("click", (event) => {
    const number = event.target.closest("a")?.hash.replace("#claim-", "");
    const chosen = draft?.claims.find((own) => own.card.number === Number(number));
    if (!chosen) return;
    event.preventDefault();
    draft.choose(chosen, { moves: true });
  });
  // A link that took this tab elsewhere would take the model key's field with it.
  for (const link of byId("result").querySelectorAll('a[href^="http"]')) link.target = "_blank";
}
