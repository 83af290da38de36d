// Files that the server makes of a result and the reader's decisions. No correction is made here.

const stemOf = (name) => name.replace(/\.[^.]*$/, "");
const endingOf = (name) => /\.[^.]*$/.exec(name ?? "")?.[0] ?? "";

const acceptedIn = (ended) => (ended.view.steps ?? []).filter((own) => own.has_edit && choiceOn(own) === "accepted");
/** Of a draft that is no text here, only a Word file and a text in another encoding can be corrected. */
const canCorrect = (ended) => ended.mode === "draft" && (ended.text !== null || ["word", "text"].includes(ended.kind));

/** The file, and the findings whose corrections had no place in it. `except` are findings to leave undecided. */
async function exported(ended, format, draft = {}, except = []) {
  const ids = (ended.view.steps ?? []).map((own) => own.id).filter((id) => decisions.has(id) && !except.includes(id));
  const result = JSON.stringify({ ...ended.result, reusable: undefined, layout: format === "report" ? ended.result.layout : undefined });
  const body = { format, result, decisions: ids.map((id) => decisions.get(id)), draft: { name: ended.name ?? "", ...draft } };
  const answer = await post("export", body, keys());
  const left = answer.left ?? [];
  if (!answer.url) return { left, blob: new Blob([answer.text ?? bytesIn(answer.data)]) };
  try {
    return { left, blob: await (await transfer(answer.url)).blob() };
  } finally {
    await erase([draft]);
  }
}

/** The file that `ended` checked, as the server takes it. */
async function checkedFile(ended) {
  const file = { id: ended.fileId, name: ended.name };
  // A text is corrected by the server itself, which never opens an upload.
  return (await sendable([file], keys(), ended.kind === "text" ? ROOM : undefined))[0];
}

/** With the corrections that were accepted, and all that has been typed since. */
async function corrected(ended) {
  if (ended.text === null) return exported(ended, "corrected", await checkedFile(ended));
  const holdsIt = value("text") && (!entered.draft || entered.draft.id === ended.fileId || isVersionOf(ended));
  const draft = { text: ended.exact, edited: holdsIt ? await exactText() : ended.exact };
  return exported(ended, "corrected", draft, holdsIt ? ended.applied : []);
}

/** Puts the accepted corrections into the form's draft, if that is the one that they are for. */
async function applyAccepted(ended) {
  const waiting = acceptedIn(ended).filter((own) => !ended.applied?.includes(own.id));
  const { draft } = entered;
  const isIt = ended.text === null ? sendsFile() && [draft.id, draft.origin].includes(ended.fileId) : isVersionOf(ended) && (draft?.id === ended.fileId || !draft);
  if (mode() !== "draft" || !canCorrect(ended) || !waiting.length || !isIt) return;
  tell("Making the corrections…");
  const { blob, left } = await corrected(ended);
  for (const id of left) decide(id, { ...decisions.get(id), isByHand: true });
  if (ended.text === null) {
    entered.draft = { ...(await held(new File([blob], ended.name))), origin: ended.fileId, isFile: true };
  } else {
    byId("text").value = typed(await editable(blob));
    ended.applied = [...(ended.applied ?? []), ...waiting.map((own) => own.id)];
    await keepAny("last", last);
  }
  await filesChanged();
}

function downloads(ended) {
  const stem = stemOf(ended.name ?? ended.mode);
  const offer = (text, name, make) =>
    button(text, () =>
      attempt(async () => {
        tell("Making the file…");
        const { blob, left } = await make().finally(() => tell(""));
        download(name, blob);
        tell(left.length ? `Downloaded. Corrections that are only in comments, as they have no sure place: ${left.length}.` : "Downloaded.");
      }),
    );
  const marked = async () => exported(ended, "marked", await checkedFile(ended));
  const isMarkable = ended.text === null && ended.mode !== "claim";
  const text = { text: ended.exact };
  return [
    isMarkable && ended.kind === "word" && offer("Download the Word file", `${stem}-checked.docx`, marked),
    isMarkable && ended.kind === "pdf" && offer("Download the PDF", `${stem}-checked.pdf`, marked),
    canCorrect(ended) && ended.kind !== "word" && offer("Download the corrected text", `${stem}-corrected${endingOf(ended.name) || ".txt"}`, () => corrected(ended)),
    offer("Download the report", `${stem}-report.html`, () => exported(ended, "report", ended.mode === "review" ? text : {})),
    offer("Download the record", `${stem}-record.xlsx`, () => exported(ended, "record")),
    ended.result.references?.length > 0 && offer("Download the references", `${stem}-references.bib`, () => exported(ended, "bibtex", endingOf(ended.name).toLowerCase() === ".bib" ? text : {})),
    ended.view.steps?.some((own) => own.can_be_decided) && offer("Download the decisions", `${stem}-decisions.json`, () => exported(ended, "decisions")),
  ];
}
