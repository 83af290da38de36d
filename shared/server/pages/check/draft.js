// The draft with its wrong words marked, and beside it the claim that was chosen.

const TONES = ["good", "neutral", "missing", "mixed", "bad"];

function button(text, act, name = "") {
  const made = elWith("button", { type: "button", class: name }, text);
  made.addEventListener("click", act);
  return made;
}

/** Where a sentence stands in the edited text, or `null` if it is gone or could be one of its copies. */
function placeOf(sentence, { before, after }, edited) {
  const [whole, copies] = [before + sentence + after, (text) => text.split(sentence).length - 1];
  if (copies(edited) !== copies(whole)) return null;
  if (edited.startsWith(before + sentence)) return before.length;
  if (edited.endsWith(sentence + after)) return edited.length - (sentence + after).length;
  return copies(whole) === 1 ? edited.indexOf(sentence) : null;
}

class Draft {
  /** `null` when `text` is not what the result's places count, since a wrong mark is worse than none. */
  static of(text, result, view) {
    const characters = Array.from(text ?? "");
    const isThere = ({ start, end, passage }) => characters.slice(start, end).join("").slice(0, 12) === passage.slice(0, 12);
    const claims = result.claims ?? [];
    return claims.length > 0 && claims.every(isThere) ? new Draft(characters, result, view) : null;
  }

  constructor(characters, result, view) {
    const entries = view.blocks.flatMap((block) => (block.content?.of === "claims" ? block.content.entries : []));
    const cards = new Map(entries.map((card) => [card.number, card]));
    this.characters = characters;
    const withCard = (own, at) => {
      const card = cards.get(at + 1);
      return { ...own, card, problems: own.problems.map((problem, n) => ({ ...problem, edit: card.problems[n].edit })) };
    };
    this.claims = result.claims.map(withCard).filter(({ verdict, card }) => verdict && (card.is_claim || !card.is_sound));
    // What is only likely can wait until the problems have been seen.
    this.faulty = this.claims.filter((own) => !own.card.is_sound).sort((a, b) => a.card.is_likely - b.card.is_likely);
    this.problems = this.claims.flatMap((own) => own.problems);
    /** Problems whose corrections stand in the text. */
    this.accepted = new Set();
  }

  slice(start, end) {
    return this.characters.slice(start, end).join("");
  }

  /** A stretch of the text, with the corrections that were accepted. */
  corrected(from = 0, to = this.characters.length) {
    const edits = Array.from(this.accepted, (own) => own.edit).filter(({ start, end }) => from <= start && end <= to).sort((a, b) => a.start - b.start);
    let [text, at] = ["", from];
    for (const edit of edits) [text, at] = [text + this.slice(at, edit.start) + edit.new, edit.end];
    return text + this.slice(at, to);
  }

  /** Accepts a correction, or takes it back, and gives `current` with that one change. */
  toggled(claim, problem, current) {
    const earlier = new Set(this.accepted);
    const isUnedited = current === this.corrected();
    const [before, sentence, after] = [[0, claim.start], [claim.start, claim.end], [claim.end]].map((span) => this.corrected(...span));
    if (!this.accepted.delete(problem)) {
      for (const other of earlier) if (other.start < problem.end && problem.start < other.end) this.accepted.delete(other);
      this.accepted.add(problem);
    }
    if (isUnedited) return this.corrected();
    const at = placeOf(sentence, { before, after }, current);
    if (at !== null) return current.slice(0, at) + this.corrected(claim.start, claim.end) + current.slice(at + sentence.length);
    this.accepted = earlier;
    throw new Trouble("You have edited this sentence, or a copy of it, since the check, so correct it in the text above.");
  }

  /** `wrap` is given each claim that has a problem, with the element that is to lead to it. */
  marked(wrap) {
    const placedIn = (claim) => claim.problems.filter((own) => own.start !== undefined);
    const edges = [0, this.characters.length, ...[...this.claims, ...this.claims.flatMap(placedIn)].flatMap(({ start, end }) => [start, end])];
    const cuts = [...new Set(edges)].sort((a, b) => a - b);
    const [lines, ahead] = [[[]], this.claims.toSorted((a, b) => b.start - a.start)];
    let open = [];
    cuts.slice(1).forEach((end, at) => {
      const start = cuts[at];
      const covers = (own) => own.start <= start && end <= own.end;
      const text = this.slice(start, end).replace(/[\u202a-\u202e\u2066-\u2069]/g, "");
      const gravity = (own) => TONES.indexOf(own.card.label.tone) + (own.card.is_sound ? 0 : TONES.length);
      while (ahead.at(-1)?.start <= start) open.push(ahead.pop());
      open = open.filter(covers);
      const [claim] = open.toSorted((a, b) => gravity(b) - gravity(a));
      if (!claim) {
        const [first, ...later] = text.split("\n");
        lines.at(-1).push(first);
        lines.push(...later.map((own) => [own]));
        return;
      }
      const here = open.flatMap((owner) => placedIn(owner).filter(covers).map((own) => [owner, own]));
      const [owner, problem] = here.find(([, own]) => this.accepted.has(own)) ?? here[0] ?? [];
      const mark = el("mark", `${(owner ?? claim).card.label.tone}${problem ? " wrong" : ""}${claim.card.is_sound ? " sound" : ""}`, text);
      if (this.accepted.has(problem)) {
        mark.className = "neutral";
        mark.replaceChildren(...present(el("del", "", text), end === problem.end && [" ", el("ins", "", problem.edit.new)]));
      }
      // A claim with no words to point at is chosen by all of it.
      const isHandle = problem || (!claim.card.is_sound && placedIn(claim).length === 0);
      lines.at(-1).push(isHandle ? wrap(owner ?? claim, mark) : mark);
    });
    const paragraphs = lines.map((own) => directed(el("p", "text", own))).filter((own) => own.textContent.trim());
    const legend = "Solid marks are words that do not hold. Underlined text was checked. The rest makes no claim, was set aside or was not checked, as the report says.";
    return [el("h2", "", "The draft"), say("p", "note", legend), paragraphs];
  }

  /** For a report that is saved. */
  still() {
    return el("section", "paper", this.marked((claim, mark) => elWith("a", { href: `#claim-${claim.card.number}` }, mark)));
  }

  /** `onToggle` is given a claim and one of its problems. */
  workspace(onToggle) {
    this.onToggle = onToggle;
    this.paper = el("section", "paper");
    this.panel = elWith("section", { class: "panel", tabindex: "-1", "aria-label": "The chosen problem" });
    this.choose(this.faulty[0]);
    return el("div", "workspace", this.paper, this.panel);
  }

  choose(claim, { moves = false } = {}) {
    const handle = (own, mark) => {
      const name = `${mark.textContent} (${own.card.label.word})`;
      const attributes = { role: "button", tabindex: "0", "aria-label": name, "aria-current": own === claim };
      const made = elWith("span", { ...attributes, class: own.card.label.tone }, mark);
      made.addEventListener("click", () => this.choose(own, { moves: true }));
      made.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        made.click();
      });
      return made;
    };
    this.paper.replaceChildren(...present(this.marked(handle)));
    this.panel.replaceChildren(...present(claim ? this.explained(claim) : say("p", "note", "No claim that was checked has a problem.")));
    if (!moves) return;
    this.current()?.scrollIntoView({ block: "nearest" });
    this.panel.focus();
  }

  current() {
    return this.paper.querySelector('[aria-current="true"]');
  }

  explained(own) {
    const [card, at] = [claim(own.card), this.faulty.indexOf(own)];
    card.removeAttribute("id");
    const toggle = (problem, position) => {
      if (!problem.correction) return;
      const item = card.querySelector(".problems").children[position];
      if (!problem.edit) {
        return item.append(say("p", "note", "These words have no one sure place in the draft, so correct them by hand."));
      }
      const act = () => {
        this.onToggle(own, problem);
        this.choose(own);
        this.panel.querySelector(".problems").children[position].querySelector("button").focus();
      };
      item.append(this.accepted.has(problem) ? button("Undo the correction", act) : button("Accept the correction", act, "primary"));
    };
    own.problems.forEach(toggle);
    const step = (text, to) => this.faulty[to] && button(text, () => this.choose(this.faulty[to], { moves: true }));
    const back = button("Back to the draft", () => this.current()?.focus());
    return [
      el("h2", "", `Problem ${at + 1} of ${this.faulty.length}`),
      card,
      el("div", "actions", step("Next problem", at + 1), step("Previous", at - 1), back),
    ];
  }
}
