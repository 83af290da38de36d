// The draft as a reader sees it, with each claim marked. It is drawn once, however long it is.

const BLOCK_TAGS = { heading: ["p", "text heading"], item: ["p", "text item"], aside: ["p", "text aside"], paragraph: ["p", "text"] };
const LEGEND =
  "Solid marks are words that do not hold. Underlined text was checked: choose any of it to see its source. " +
  "The rest makes no claim, was set aside or was not checked, as the report says.";

class Paper {
  /** `cards` are the claims' by number, and `onChoose` is given a number and whether to move to its card. */
  constructor(blocks, cards, onChoose) {
    /** By number, in the draft's order: the element that stands for each claim. */
    this.handles = new Map();
    /** By finding. */
    this.wrong = new Map();
    this.cards = cards;
    this.pointed = new Set(blocks.flatMap((own) => own.cells.flat()).filter((own) => own.wrong).map((own) => own.claim));
    this.element = el("section", "paper", el("h2", "", "The draft"), say("p", "note", LEGEND), this.blocks(blocks));
    const numberAt = (target) => Number(target.closest("[data-claim]")?.dataset.claim);
    this.element.addEventListener("click", ({ target }) => numberAt(target) && onChoose(numberAt(target), true));
    this.element.addEventListener("keydown", (event) => {
      const [number, order] = [numberAt(event.target), [...this.handles.keys()]];
      const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0, " ": 0 }[event.key];
      if (!number || step === undefined) return;
      event.preventDefault();
      const next = order[order.indexOf(number) + step] ?? number;
      onChoose(next, step === 0);
      if (step) this.current.focus();
    });
  }

  blocks(all) {
    const made = [];
    let [body, table] = [null, null];
    for (const own of all) {
      const cells = own.cells.map((pieces) => pieces.map((piece) => this.piece(piece)));
      if (own.kind !== "row") {
        made.push(directed(el(...BLOCK_TAGS[own.kind], cells)));
        table = null;
        continue;
      }
      if (own.table !== table) {
        [body, table] = [el("tbody", ""), own.table];
        made.push(elWith("div", { class: "scroll", tabindex: "0", role: "group", "aria-label": "A table of the draft" }, el("table", "", body)));
      }
      body.append(el("tr", "", cells.map((cell) => el("td", "", cell))));
    }
    return made;
  }

  piece({ text, claim: number, wrong }) {
    const card = this.cards.get(number);
    if (!card || (card.is_sound && !card.is_claim) || card.label.tone === "missing") return text;
    const { tone } = card.label;
    const mark = el("mark", `${tone}${wrong ? " wrong" : ""}${card.is_sound ? " sound" : ""}`, text);
    const made = elWith("span", { class: tone, "data-claim": number }, mark);
    for (const id of wrong ?? []) this.wrong.set(id, [...(this.wrong.get(id) ?? []), made]);
    if (wrong || !(this.pointed.has(number) || this.handles.has(number) || !text.trim())) {
      Object.assign(made, { role: "button", ariaLabel: this.nameOf(made), tabIndex: wrong ? 0 : -1 });
      if (!this.handles.has(number)) this.handles.set(number, made);
    }
    return made;
  }

  nameOf({ textContent, dataset }) {
    return `${textContent} (${this.cards.get(Number(dataset.claim)).label.word})`;
  }

  /** The tab key reaches the wrong words and the chosen claim, and the arrow keys every claim. */
  choose(number) {
    this.current?.removeAttribute("aria-current");
    if (this.current && !this.current.querySelector(".wrong")) this.current.tabIndex = -1;
    this.current = this.handles.get(number);
    if (this.current) Object.assign(this.current, { ariaCurrent: "true", tabIndex: 0 });
  }

  show(step, choice) {
    const pieces = this.wrong.get(step.id) ?? [];
    for (const own of pieces) {
      own.querySelector(`ins[data-of="${CSS.escape(step.id)}"]`)?.remove();
      own.classList.toggle("struck", choice === "accepted" && Boolean(step.correction));
      own.classList.toggle("dismissed", choice === "dismissed");
    }
    if (choice === "accepted" && step.correction) pieces.at(-1)?.append(elWith("ins", { "data-of": step.id }, ` ${line(step.correction)}`));
    for (const own of pieces) own.ariaLabel = this.nameOf(own);
  }
}
