// What the reader has entered, and the tool call that it stands for.

const byId = (id) => document.getElementById(id);
const form = byId("form");
const FACTS = JSON.parse(form.dataset.facts);
const FORMATS = "Word, PDF, Excel, PowerPoint, Markdown, HTML, CSV or text";
/** Base64 takes four bytes for three, and the rest of a request needs some. */
const ROOM = Math.floor(FACTS.limits.request_bytes * 0.75) - 50_000;

const MODES = {
  draft: { title: "Check a draft", field: "Draft", hint: "Paste it, or drop a file here.", sources: `Drop what it should agree with: ${FORMATS}.` },
  claim: { title: "Check one claim", field: "Claim", hint: "One sentence that stands alone.", sources: `Drop what should bear it out: ${FORMATS}.` },
  references: { title: "Check references", field: "References", hint: "Paste or drop a list, BibTeX, RIS or a whole paper.", sources: "Drop the .bib file, if the text cites its keys." },
  review: { title: "Review a concept", field: "Description", hint: "What it does, and for whom. Paste it, or drop a file here.", sources: "Drop what its facts should agree with, and anything that the three seats should read." },
};

/**
 * `draft` is the file that the text came from, with that `text`. It `isFile` when only the server can read it.
 * `displaced` holds what was written or gathered here and then replaced, the latest last.
 */
const entered = { draft: null, displaced: [], sources: [] };
const mode = () => form.elements.mode.value;
const value = (id) => byId(id).value.trim();
const keys = () => ({ accessKey: value("access-key"), provider: value("provider"), modelKey: value("model-key"), model: value("model") });

const takesFile = () => mode() !== "claim";
/** Whether the file itself is sent. A text that is typed here is sent in its place. */
const sendsFile = () => Boolean(entered.draft?.isFile) && !value("text");

/** The text as its file has it, so that the record's digest is that file's. */
async function exactText() {
  const [text, { draft }] = [byId("text").value, entered];
  if (!draft?.habits || mode() === "claim") return text;
  return text === draft.text ? editable(await blobOf(draft)) : withHabits(text, draft.habits);
}

/** Whether two texts share most of their words, as two versions of one do. */
function areAlike(...texts) {
  const [first, second] = texts.map((text) => new Set(text?.toLowerCase().match(/[\p{Script=Han}]|[\p{L}\p{N}]+/gu)));
  return 2 * [...first].filter((word) => second.has(word)).length > Math.max(first.size, second.size);
}

/** All that a result depends on, to tell later whether it still stands. */
function inputs() {
  const text = sendsFile() && takesFile() ? null : byId("text").value;
  const sources = entered.sources.map((own) => own.id);
  return { mode: mode(), text, file: text === null ? entered.draft.id : null, concept: value("concept"), sources, search: byId("search").checked, lookUp: byId("look-up").checked };
}

/** Who would read the text. */
function providersAsked() {
  if (keys().modelKey) return new Set([keys().provider || "the provider that you choose"]);
  const hasEvidence = entered.sources.length > 0 || byId("search").checked;
  const stages = [...(mode() === "review" ? ["X", "Z", "CS"] : []), ...(mode() !== "review" || hasEvidence ? ["search", "judge"] : [])];
  const routes = FACTS.routes.filter((own) => stages.includes(own.stage)).flatMap((own) => [own.route, ...own.fallbacks]);
  return new Set(routes.map((route) => route?.split("/")[0]));
}

/** Why no model can be asked yet, if so. */
function missingKey() {
  const { provider, modelKey } = keys();
  if (mode() === "references" || modelKey) return null;
  if (provider) return `Under Keys, give your model key for ${provider}, which a reload does not keep, or set “Your provider” to None.`;
  const hasOnlyTheJudge = [...providersAsked()].join() === "builtin";
  return mode() === "review" && hasOnlyTheJudge ? "This server's built-in judge cannot review a concept. Under Keys, give a model key of your own." : null;
}

function destination() {
  if (missingKey()) return `Nothing is sent yet. ${missingKey()}`;
  const server = `this server (${location.host})`;
  const some = (what, names) => `${what} (${names.join(", ") || "none is enabled"})`;
  const lookUps = `Each reference goes to ${some("public indexes", FACTS.indexes)}, and its links are visited.`;
  if (mode() === "references") return `Your text goes to ${server}. ${lookUps} No model reads it.`;
  const providers = providersAsked();
  const isBuiltin = providers.delete("builtin");
  const named = (own) => (own === "local" ? "its operator's own model server" : (own ?? "a model provider that its operator chose"));
  const models = providers.size
    ? `, and from there to ${[...providers].map(named).join(" and ")}${keys().modelKey ? ", on your key" : ""}`
    : `${isBuiltin ? ", whose built-in judge reads them" : ""}. No model provider sees them`;
  const [searches, isReview] = [byId("search").checked, mode() === "review"];
  const queries = searches ? `${some("Search services", FACTS.searched[isReview ? "concept" : "text"])} get queries made from your text.` : "Nothing is searched.";
  const search = !isReview && (searches || byId("look-up").checked) ? `${queries} ${lookUps}` : queries;
  return `Your text and sources go to ${server}${models}. ${search} The server erases them when the check ends. It keeps the result, which can repeat your whole text and quotes the sources, for ${FACTS.limits.result_minutes} minutes.`;
}

function fileLine(file, remove) {
  const made = button("Remove", () => {
    const zone = made.closest(".zone");
    remove();
    filesChanged();
    zone.querySelector("[type=file]").focus();
  });
  made.setAttribute("aria-label", `Remove ${line(file.name)}`);
  return el("li", "", say("bdi", "", file.name), say("span", "facts", megabytes(file.size)), made);
}

function drawForm() {
  const { title, field, hint, sources } = MODES[mode()];
  const draft = mode() !== "claim" && entered.draft;
  for (const part of form.querySelectorAll("[data-modes]")) part.hidden = !part.dataset.modes.includes(mode());
  byId("title").textContent = title;
  byId("text-label").textContent = field;
  byId("text").rows = mode() === "claim" ? 3 : 11;
  byId("text").placeholder = draft?.isFile ? "The file below will be read on the server." : "";
  byId("text-hint").textContent = draft?.isFile && !sendsFile() ? "This text will be checked in place of the file." : hint;
  byId("bring-back").hidden = entered.displaced.length === 0;
  byId("bring-back").textContent = `Bring back the earlier text${entered.displaced.at(-1)?.sources?.length ? " and sources" : ""}`;
  byId("sources-hint").textContent = sources;
  byId("destination").textContent = destination();
  byId("draft-list").replaceChildren(...present(draft && fileLine(draft, () => (entered.draft = null))));
  const source = (file) => fileLine(file, () => entered.sources.splice(entered.sources.indexOf(file), 1));
  byId("source-list").replaceChildren(...entered.sources.map(source));
}

/** How many drops or checks are reading files. */
let taking = 0;

const KEPT_FIELDS = ["text", "pasted", "pasted-name", "concept", "access-key", "provider", "model", "max-cost"];

/** The model key is not among them. The access key is, since an owner's run cannot be collected without it. */
function formChanged() {
  const fields = Object.fromEntries(KEPT_FIELDS.map((id) => [id, byId(id).value]));
  keep("form", { fields, mode: mode(), search: byId("search").checked, lookUp: byId("look-up").checked });
  drawForm();
  drawState();
}

async function filesChanged() {
  formChanged();
  const files = [entered, ...entered.displaced].flatMap((own) => [own.draft, own.sources]);
  // A file that is still being taken in is not listed yet.
  if (!taking) forgetAllBut([...present(files).map((own) => own.id), ...present(running, last, shown).map((own) => own.fileId)]);
  await keepAny("files", entered);
}

async function restoreForm() {
  const saved = kept("form");
  if (saved) {
    for (const [id, text] of Object.entries(saved.fields)) byId(id).value = text;
    [form.elements.mode.value, byId("search").checked, byId("look-up").checked] = [saved.mode, saved.search, saved.lookUp];
  }
  byId("keys").open = FACTS.anonymous !== "hosted";
  drawForm();
  Object.assign(entered, await keptAny("files"));
  drawForm();
}

async function takeDraft([file, ...others]) {
  if (others.length) throw new Trouble("Give one file as the draft, and drop the others on Sources.");
  const draft = await held(file);
  const text = await editable(blobs.get(draft.id));
  if (text === null && !takesFile()) {
    throw new Trouble(`${file.name} is not plain text. Paste its words here, or add it as a source.`);
  }
  await replaceText(typed(text ?? ""), text === null ? { ...draft, isFile: true } : { ...draft, habits: habitsOf(text), text: typed(text) });
}

/** What was typed or corrected here may be the only copy, so it can be brought back. So can `sources` that give way. */
function replaceText(text, draft, sources = null) {
  const old = { text: byId("text").value, draft: entered.draft, sources: sources && entered.sources };
  const isOwn = (old.text.trim() && old.text !== old.draft?.text) || old.draft?.origin;
  if (isOwn || old.sources?.length || (sources && old.draft)) entered.displaced.push(old);
  [entered.draft, entered.sources, byId("text").value] = [draft, sources ?? entered.sources, text];
  return filesChanged();
}

/** Each press brings the next one, so the text that gives way goes to the far end. */
function bringBack() {
  const { text, draft, sources } = entered.displaced.pop();
  const others = entered.displaced.length;
  replaceText(text, draft, sources?.length ? sources : null);
  entered.displaced.unshift(...entered.displaced.splice(others));
  filesChanged();
  byId("text").focus();
}

/** One that is refused does not hold the others back. */
async function takeSources(files) {
  const troubles = [];
  for (const file of files) {
    try {
      const source = await held(file);
      const namesake = entered.sources.find((own) => own.name === source.name);
      if (!namesake || !(await areSame(namesake, source))) entered.sources.push({ ...source, name: freeName(source.name, entered.sources) });
    } catch (error) {
      troubles.push(error.message);
    }
  }
  await filesChanged();
  if (troubles.length) throw new Trouble(troubles.join(" "));
}

async function takePasted() {
  const text = byId("pasted").value;
  if (!text.trim()) throw new Trouble("There is nothing to add yet. Paste the source's text first.");
  await takeSources([new File([text], value("pasted-name") || "Pasted source")]);
  [byId("pasted").value, byId("pasted-name").value, byId("pasting").open] = ["", "", false];
  formChanged();
}

/** Refuses a form that cannot be sent, before anything is. */
function checkForm() {
  const [search, lookUp] = [byId("search").checked, byId("look-up").checked];
  if (!value("text") && !(takesFile() && sendsFile())) throw new Trouble(`There is nothing to check yet. Fill in “${MODES[mode()].field}”.`);
  if (["draft", "claim"].includes(mode()) && !search && !lookUp && !entered.sources.length) {
    throw new Trouble("There is nothing to check it against. Add a source, or choose “Also search the web”.");
  }
  if (missingKey()) throw new Trouble(missingKey(), { code: "AUTH_REQUIRED" });
  if (mode() !== "references" && !byId("max-cost").validity.valid) throw new Trouble("Under Keys, give the most to spend as a number of US dollars above 0, or leave it empty.");
  if (mode() === "review" && !value("concept")) throw new Trouble("Give the concept a name.");
  headersFor(keys());
}

/** What the form holds now: what is kept of it, and a function that gives the tool and its arguments. */
async function order() {
  const [given, draft, sources] = [inputs(), mode() === "claim" ? null : entered.draft, [...entered.sources]];
  const [file, cap] = [given.text === null ? draft : null, value("max-cost") ? { max_cost_usd: Number(value("max-cost")) } : {}];
  const [text, named, { search, concept }] = [file ? null : await exactText(), file || !draft?.isFile ? draft : null, given];
  // A box that was left empty is no word that the references may pass unchecked.
  const outside = search ? { search } : { look_up: given.lookUp };
  const call = async () => {
    const documents = await sendable(present(file, sources), keys());
    const subject = file ? { document: documents.shift() } : named ? { document: { name: named.name, text } } : { text };
    return {
      claim: ["verify", { claim_text: text, documents, ...outside, ...cap }],
      references: ["verify_references", { ...subject, documents }],
      review: ["run_full_trinity", { concept_name: concept, ...(file ? subject : { concept_description: text }), documents, search, ...cap }],
      draft: ["verify_document", { ...subject, documents, ...outside, ...cap, include_layout: true }],
    }[given.mode];
  };
  return { call, sent: { mode: given.mode, text: given.text, exact: text, name: named?.name, fileId: draft?.id, kind: named?.kind, inputs: given } };
}
