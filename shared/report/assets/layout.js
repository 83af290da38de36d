// Lays a view out, with the elements of src/html/parts.rs. Strings enter the page only as text nodes.
// A part that is missing or unknown throws, so that half a view is never drawn.

const SEPARATOR = " · ";

function line(text) {
  const active = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
  const words = text.split(/\p{White_Space}+/u);
  return words.map((word) => word.replace(active, "")).filter(Boolean).join(" ");
}

/** Flattens a list, and drops what a false condition left in it. */
const present = (...parts) => parts.flat(Infinity).filter(Boolean);

function elWith(tag, attributes, ...inside) {
  const element = ["svg", "rect"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const part of present(inside)) element.append(part);
  return element;
}

const el = (tag, name, ...inside) => elWith(tag, name ? { class: name } : {}, inside);
const say = (tag, name, text) => el(tag, name, line(text));

/** A browser goes by a text's first letter, which may be a Latin name's. This goes by most of them. */
function directed(element) {
  const letters = element.textContent.match(/\p{Alphabetic}/gu) ?? [];
  const leftward = letters.filter((letter) => /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/.test(letter));
  if (2 * leftward.length > letters.length) element.dir = "rtl";
  return element;
}

const paragraph = (name, text) => line(text ?? "") && directed(say("p", name, text));
const quoted = (words) => directed(say("q", "", words));

function list(name, entries, item) {
  const made = entries.map(item);
  return made.length > 0 && el("ul", name, made);
}

function markedWord({ mark, word }) {
  return [elWith("span", { class: "mark", "aria-hidden": "true" }, mark), " ", line(word)];
}

const label = (value) => el("span", `label ${value.tone}`, markedWord(value));
const tallies = (labels) => list("tallies", labels, (one) => el("li", "", label(one)));
const figures = (texts) => paragraph("figures", texts.join(SEPARATOR));

function remarks(name, all) {
  return list(name, all, (one) => el("li", "", label(one.label), " ", say("span", "", one.note)));
}

function items(all) {
  const item = ({ text, detail }) => el("li", "", paragraph("said", text), paragraph("detail", detail));
  return list("items", all, item);
}

function head(top) {
  return el(
    "header",
    top.label.tone,
    say("p", "kind", `Tribunal${SEPARATOR}${top.kind}`),
    el("div", "headline", el("h1", "", markedWord(top.label)), figures(top.figures)),
    paragraph("about", top.about.join(SEPARATOR)),
    paragraph("subject", top.subject),
    tallies(top.tallies),
    paragraph("summary", top.summary),
    remarks("caveats", top.caveats),
  );
}

function notice(name, { tone, title, items: all }) {
  return el("section", `${name} ${tone}`, say("h2", "", title), items(all));
}

function hostOf(link) {
  const address = new URL(link);
  if (!["http:", "https:"].includes(address.protocol)) throw new Error("Not a web address.");
  return address.hostname;
}

const anchor = (link, text) => elWith("a", { href: link, rel: "noopener noreferrer" }, line(text));

function source({ id, title, link, facts, flag }) {
  return [
    say("span", "id", id),
    " ",
    flag && [label(flag), " "],
    link ? anchor(link, title) : say("span", "", title),
    " ",
    say("span", "facts", (link ? [hostOf(link), ...facts] : facts).join(SEPARATOR)),
  ];
}

const sources = (all) => list("sources", all, (one) => el("li", "source", source(one)));

function quotes(all) {
  return all.map(({ side, text, before, after, source: from }) => {
    const caption = el("figcaption", "source", source(from));
    const words = [paragraph("context", before), directed(say("blockquote", "", text)), paragraph("context", after)];
    return el("figure", "", side && label(side), words, caption);
  });
}

function problem({ correction, ...one }) {
  return el(
    "li",
    one.label.tone,
    el("p", "words", label(one.label), " ", quoted(one.words)),
    quotes(one.quotes),
    paragraph("note", one.note),
    one.working && el("p", "correction", say("b", "", "Working:"), " ", say("span", "", one.working)),
    correction &&
      el("p", "correction", say("b", "", `${correction.title}:`), " ", quoted(correction.words)),
  );
}

function jump({ anchor: target, correction, place, ...one }) {
  const inside = [label(one.label), " ", quoted(one.words)];
  const rest = [correction && [" → ", quoted(correction)], place && [" ", say("span", "facts", place)]];
  return el("li", "", elWith("a", { href: `#${target}` }, inside, rest));
}

function claim(one) {
  const standing = [label(one.label), one.change && label(one.change), figures(present(one.place, one.figures))];
  return elWith(
    "article",
    { class: `claim ${one.label.tone}`, id: `claim-${one.number}` },
    el("div", "top", say("span", "id", `${one.number}`), standing),
    directed(say("h3", "", one.claim)),
    paragraph("note", one.origin),
    paragraph("summary", one.summary),
    remarks("caveats", one.caveats),
    list("problems", one.problems, problem),
    quotes(one.quotes),
    remarks("checks", one.checks),
  );
}

function reference({ link, ...one }) {
  const differences = one.differences.map((own) => paragraph("difference", own));
  const corrected = one.corrected && el("p", "correction", say("b", "", "Corrected:"), " ", quoted(one.corrected));
  return elWith(
    "tr",
    { id: one.anchor },
    el("td", "", label(one.label)),
    el("td", "", say("p", "", one.text), paragraph("note", one.place)),
    el("td", "", differences, corrected, paragraph("note", one.note), link && anchor(link, hostOf(link))),
  );
}

function references(all) {
  const columns = ["Status", "Reference", "Finding"].map((name) => say("th", "", name));
  return el("table", "references", el("thead", "", el("tr", "", columns)), el("tbody", "", all.map(reference)));
}

function seat({ score, ...card }) {
  const standing = () => {
    const fill = elWith("rect", { width: `${score.percent}%`, height: "100%" });
    return [
      el("p", "score", say("b", "", score.figure), " of 10"),
      elWith("svg", { class: "bar", "aria-hidden": "true" }, fill),
    ];
  };
  return el(
    "article",
    `seat ${card.tone}`,
    el("h3", "", say("span", "id", card.name), " ", line(card.subject)),
    score ? standing() : el("p", "score", say("b", "", "Withheld")),
    tallies(card.flags),
    paragraph("advice", card.advice),
    list("facts", card.facts, (fact) => say("li", "", fact)),
  );
}

function finding(one) {
  const name = say("p", "facts", line(one.id) + SEPARATOR + one.kind);
  const body = el("div", "", paragraph("said", one.text), quotes(one.quotes));
  return el("li", "", el("div", "side", label(one.severity), one.change && label(one.change), name), body);
}

const CONTENT = new Map([
  ["items", items],
  ["jumps", (all) => list("jumps", all, jump)],
  ["problems", (all) => list("problems", all, problem)],
  ["quotes", quotes],
  ["remarks", (all) => remarks("checks", all)],
  ["claims", (all) => all.map(claim)],
  ["references", references],
  ["seats", (all) => el("div", "seats", all.map(seat))],
  ["findings", (all) => list("findings", all, finding)],
  ["sources", sources],
]);

function section({ title, note, content, folded: count }) {
  const inside = [paragraph("note", note), CONTENT.get(content.of)(content.entries)];
  return count ? folded(title, count, inside) : el("section", "", say("h2", "", title), inside);
}

function folded(title, count, content) {
  return count > 0 && el("details", "", say("summary", "", `${title} (${count})`), content);
}

function table({ title, columns, rows }) {
  const row = (tag, cells) => el("tr", "", cells.map((cell) => say(tag, "", cell)));
  const body = el("tbody", "", rows.map((cells) => row("td", cells)));
  const grid = el("table", "", el("thead", "", row("th", columns)), body);
  return folded(title, rows.length, elWith("div", { class: "scroll", tabindex: "0", role: "group", "aria-label": title }, grid));
}

/** `change` is given each block with its element, and returns what is to stand in its place. */
function layout(view, change = (_block, element) => element) {
  return present(
    view.lead && notice("notice lead", view.lead),
    head(view.head),
    view.blocks.map((block) => change(block, block.block === "notice" ? notice("notice", block) : section(block))),
    folded("Sources not quoted", view.other_sources.length, sources(view.other_sources)),
    view.tables.map(table),
    el("footer", "", view.footer.map((note) => say("p", "", note))),
  );
}
