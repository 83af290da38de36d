// The findings, one claim or reference at a time, and what the reader decides about each.

const NAMELESS = "a reader who gave no name";
const SHORTCUTS = "Keys: N and P for the next and the previous problem, A to accept, D to dismiss. In the draft, ↑ and ↓ go from sentence to sentence.";

/** By finding. An id changes with its sentence and its evidence, so a decision lapses by itself. */
const decisions = new Map(kept("decisions"));
const choiceOn = (step) => decisions.get(step.id)?.choice;

function decide(id, decision) {
  if (decision) decisions.set(id, { id, ...decision, at: new Date().toISOString().replace(/\.\d+/, "") });
  else decisions.delete(id);
  keep("decisions", [...decisions]);
}

/** The second click of a double one would land on the button that has taken this one's place. */
function button(text, act, name = "") {
  const made = elWith("button", { type: "button", class: name }, text);
  made.addEventListener("click", (event) => event.detail < 2 && act());
  return made;
}

class Workspace {
  /** `canCorrect` is whether the page can put a correction into this kind of draft. */
  constructor(view, canCorrect, isReview) {
    const entries = view.blocks.flatMap((block) => (block.content?.of === "claims" ? block.content.entries : []));
    Object.assign(this, { steps: view.steps ?? [], canCorrect, isReview, cards: new Map(entries.map((card) => [card.number, card])) });
    const groups = Map.groupBy(this.steps, (own) => own.claim ?? own.id);
    const stops = [...groups].map(([key, steps]) => ({ key, steps, card: this.cards.get(key) }));
    // What is only likely can wait until the problems have been seen.
    const rank = ({ card }) => (card ? 2 * card.is_likely : 1);
    this.stops = stops.filter(({ steps }) => steps.some((own) => own.can_be_decided));
    this.stops.sort((a, b) => rank(a) - rank(b) || (a.card?.number ?? 0) - (b.card?.number ?? 0));
    this.standing = elWith("p", { id: "standing", "aria-live": "polite" });
    this.paper = view.paper && new Paper(view.paper, this.cards, (number, moves) => this.choose(number, moves));
    this.panel = elWith("section", { class: "panel", tabindex: "0", "aria-label": "The chosen sentence or finding" });
    this.element = (this.paper || this.stops.length > 0) && el("div", this.paper ? "workspace" : "workspace alone", this.paper?.element, this.panel);
    this.element?.addEventListener?.("keydown", (event) => this.shortcut(event));
    for (const step of this.steps) this.paper?.show(step, choiceOn(step));
    this.drawStanding();
    this.choose((this.stops.find(({ steps }) => !steps.every(choiceOn)) ?? this.stops[0])?.key);
  }

  drawStanding() {
    const count = (test) => this.steps.filter(test).length;
    if (this.isReview) {
      const [answered, all] = [count((own) => own.is_of_a_seat && choiceOn(own)), count((own) => own.is_of_a_seat)];
      this.standing.className = "note";
      this.standing.textContent = `Findings answered: ${answered} of ${all}. On the next review each one's own seat reads the answer, and keeps the finding or withdraws it.`;
      return;
    }
    const [dismissed, accepted] = ["dismissed", "accepted"].map((choice) => count((own) => own.can_be_decided && choiceOn(own) === choice));
    const [all, fixed] = [this.steps.length, count((own) => !own.can_be_decided)];
    const parts = [
      [all - dismissed - accepted - fixed, "to decide"],
      [accepted, "accepted, and open until the corrected draft is checked"],
      [dismissed, "dismissed"],
      [fixed, "that nobody can dismiss, as with what was not checked"],
    ];
    const told = parts.filter(([number]) => number).map((own) => own.join(" "));
    this.standing.className = `notice ${dismissed === all ? "good" : "mixed"}`;
    this.standing.textContent = !all
      ? "Cleared: it passed."
      : dismissed === all
        ? `Cleared: a person dismissed ${all === 1 ? "the one finding" : `all ${all} findings`}.`
        : `Not cleared. Findings: ${told.join("; ")}.`;
  }

  /** `key` is a claim's number, or the id of a finding that is in no claim. */
  choose(key, moves = false) {
    this.at = this.stops.findIndex((own) => own.key === key);
    this.key = key;
    this.paper?.choose(key);
    const stop = this.stops[this.at] ?? { steps: [], card: this.cards.get(key) };
    this.panel.replaceChildren(...present(key === undefined ? say("p", "note", "Nothing is left to decide. Choose a sentence to see its source.") : this.explained(stop)));
    if (!moves) return;
    this.panel.focus({ preventScroll: Boolean(this.paper?.current) });
    this.panel.scrollTop = 0;
    this.paper?.current?.scrollIntoView({ block: "nearest" });
  }

  move(by) {
    const later = this.stops.findIndex((own) => own.key > this.key);
    const next = this.stops[this.at >= 0 ? this.at + by : Math.max(later - Number(by < 0), 0)];
    if (next) this.choose(next.key, true);
  }

  shortcut(event) {
    if (event.target.closest("input") || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const press = (name) => () => this.panel.querySelector(`button.${name}`)?.click();
    const act = { n: () => this.move(1), p: () => this.move(-1), a: press("accept"), d: press("dismiss") }[event.key.toLowerCase()];
    if (!act) return;
    event.preventDefault();
    act();
  }

  explained({ steps, card }) {
    const made = card ? claim(card) : el("article", "claim");
    made.removeAttribute("id");
    for (const step of steps.filter((own) => own.can_be_decided)) {
      const item = card && step.problem !== null && made.querySelector(".problems").children[step.problem];
      const lines = card ? step.lines.slice(0, Number(steps.length > 1)) : step.lines;
      if (!item) made.append(...present(!card && label(step.label), lines.map((own) => paragraph("said", own))));
      (item || made).append(this.controls(step));
    }
    const { at, stops, paper } = this;
    const moves = [
      stops[at + 1] && button("Next problem", () => this.move(1)),
      stops[at - 1] && button("Previous", () => this.move(-1)),
      paper?.current && button("Back to the draft", () => paper.current.focus()),
    ];
    const title = at < 0 ? "The chosen sentence" : `Problem ${at + 1} of ${stops.length}`;
    return [el("h2", "", title), made, el("div", "actions", moves), say("p", "note shortcuts", SHORTCUTS)];
  }

  controls(step) {
    const box = el("div", "deciding");
    const record = (decision) => {
      decide(step.id, decision);
      this.paper?.show(step, decision?.choice);
      this.drawStanding();
      draw();
      box.querySelector("button").focus();
    };
    const accept = () => record({ choice: "accepted", by: kept("name") || NAMELESS, note: "" });
    const dismiss = () => {
      box.replaceChildren(dismissal(record, () => record(null), step.is_of_a_seat));
      box.querySelector(kept("name") ? "[name=note]" : "[name=by]").focus();
    };
    const draw = () => {
      const { choice, by, note, isByHand } = decisions.get(step.id) ?? {};
      const byHand = (isByHand || !step.has_edit || !this.canCorrect) && choice === "accepted" && !step.is_of_a_seat && " Make the change in the draft yourself, and check it again.";
      const [verb, done, noun] = step.is_of_a_seat ? ["Answer it", "Disputed", "answer"] : ["Dismiss", "Dismissed", "dismissal"];
      const said = choice && `${choice === "accepted" ? "Accepted" : done} by ${by}${note ? `: ${note}` : "."}${byHand || ""}`;
      const [yes, undo] = step.correction ? ["Accept the correction", "Undo the correction"] : ["Accept the finding", "Undo"];
      const buttons = choice
        ? button(choice === "accepted" ? undo : `Undo the ${noun}`, () => record(null))
        : [button(yes, accept, step.correction ? "accept primary" : "accept"), button(verb, dismiss, "dismiss")];
      box.replaceChildren(...present(paragraph("decided", said), el("div", "actions", buttons)));
    };
    draw();
    return box;
  }
}

/** The record has to say who dismissed a finding, so this asks. */
function dismissal(record, cancel, isAnswer) {
  const field = (text, attributes) => el("label", "", text, elWith("input", { type: "text", dir: "auto", ...attributes }));
  const made = el(
    "form",
    "",
    field("Your name", { name: "by", required: "", pattern: ".*\\S.*", maxlength: 200, value: kept("name") ?? "" }),
    field(isAnswer ? "Your answer" : "Why (optional)", { name: "note", maxlength: 2000, autocomplete: "off", ...(isAnswer && { required: "" }) }),
    el("div", "actions", elWith("button", { type: "submit", class: "primary" }, isAnswer ? "Record the answer" : "Dismiss it"), button("Cancel", cancel)),
  );
  made.addEventListener("keydown", ({ key }) => key === "Escape" && cancel());
  made.addEventListener("submit", (event) => {
    event.preventDefault();
    const [by, note] = ["by", "note"].map((name) => made.elements[name].value.trim());
    keep("name", by);
    record({ choice: "dismissed", by, note });
  });
  return made;
}
