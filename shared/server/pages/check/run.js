// Starts a check, follows it to its end, and answers the form's controls.

/** Short, so that the progress stays fresh and a reload loses nothing. */
const WAIT_SECONDS = 2;
const PAUSE_MS = 400;
const MAX_FAILURES = 6;

/** The check that is under way: its id, and what was sent. */
let running = null;
/** The last one that ended, with its result and its view. */
let last = null;
let isBusy = false;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function tell(text) {
  if (byId("progress").textContent !== text) byId("progress").textContent = text;
}

function complain(error) {
  const text = error instanceof Trouble ? error.message : "Something went wrong on this page. Reload it: your draft stays.";
  byId("trouble").replaceChildren(el("div", "notice bad", say("p", "", text), error.needs && allowing(error.needs)));
  if (error.code === "AUTH_REQUIRED") byId("keys").open = true;
  byId("trouble").focus();
}

/** The new limit is put where the reader can see it, since it holds for later checks too. */
function allowing(dollars) {
  return button(`Allow up to $${dollars.toFixed(2)} and check`, () => {
    [byId("max-cost").value, byId("keys").open] = [dollars, true];
    formChanged();
    form.requestSubmit();
  });
}

/** Runs what the reader asked for, and shows any failure. */
async function attempt(act) {
  byId("trouble").replaceChildren();
  try {
    await act();
  } catch (error) {
    complain(error);
  }
}

function drawState() {
  const verb = mode() === "review" ? "Review" : "Check";
  const idle = running ? "Look for the result" : earlier() ? `${verb} again` : verb;
  byId("go").textContent = isBusy ? "Working…" : idle;
  byId("go").setAttribute("aria-disabled", isBusy);
  byId("cancel").hidden = !running;
  byId("reset").hidden = !last || Boolean(running) || isBusy;
  drawOutdated();
}

const earlier = () => (last?.mode === mode() && ["draft", "review"].includes(mode()) && isVersionOf(last) ? last.result : null);

/** With as much of the last result as fits, so that what has not changed is not paid for again. */
function withEarlier(tool, values) {
  const fits = (own) => new Blob([bodyFor(tool, own)]).size <= FACTS.limits.request_bytes;
  const result = earlier();
  // The reader can see which sources are there, and may have removed them all.
  const lean = result && { ...result, had_documents: false, document_text: undefined };
  const forms = present(lean && [lean, { ...lean, reusable: undefined }]);
  const chosen = [...forms.map((own) => ({ ...values, since: JSON.stringify(own) })), values].find(fits);
  if (!chosen) throw new Trouble(`The text and its sources are too large together: the limit is about ${megabytes(ROOM)}. Remove a source.`);
  return chosen;
}

async function check() {
  isBusy = true;
  drawState();
  try {
    if (!running) {
      const [tool, values] = order();
      const [given, file] = [inputs(), mode() === "claim" ? null : entered.draft];
      const sent = { mode: mode(), text: given.text, name: file?.name, fileId: file?.id, habits: file?.habits, inputs: given };
      tell("Sending…");
      const { result } = await callTool(tool, withEarlier(tool, { ...values, wait_seconds: 0 }), keys());
      running = { ...sent, id: result.run_id };
      // The id matters more than the last result, which may have filled the storage.
      if (!keep("running", running)) keep("last", null) && keep("running", running);
      drawState();
    }
    await follow(running);
  } catch (error) {
    tell("");
    throw error;
  } finally {
    isBusy = false;
    drawState();
  }
}

async function follow(run) {
  for (let failures = 0, wait = 0; running === run; wait = WAIT_SECONDS) {
    try {
      const answer = await callTool("get_result", { run_id: run.id, wait_seconds: wait }, keys());
      if (running !== run) return;
      // Whoever cancels gets what was finished, and this has only the news of it.
      if (answer.result.status === "cancelled" && run.cancelling) return await run.cancelling;
      if (answer.result.status !== "running") return end(run, answer);
      const stages = answer.view.blocks.flatMap((block) => block.content?.entries ?? []).map((own) => own.text);
      const limit = /ended\.(.*) Call get_result/.exec(answer.result.next_step)?.[1] ?? "";
      tell(`Working. ${stages.join(" · ")}${limit}`);
      failures = 0;
    } catch (error) {
      if (error.code === "NOT_FOUND") forget();
      if (!error.passes || ++failures === MAX_FAILURES) throw error;
      tell("The server did not answer. Trying again…");
    }
    await sleep(PAUSE_MS * 2 ** failures);
  }
}

async function cancel() {
  const run = running;
  tell("Cancelling…");
  run.cancelling ??= callTool("cancel_run", { run_id: run.id }, keys()).then((answer) => running === run && end(run, answer));
  await run.cancelling.finally(() => delete run.cancelling);
}

function forget() {
  running = null;
  keep("running", null);
}

function end({ id, cancelling, ...sent }, { result, view }) {
  forget();
  if (result.kind === "unfinished") {
    drawState();
    byId("go").focus();
    return tell("Cancelled. Nothing had been checked yet.");
  }
  // The server has read a file that this page could not, so its text can now be corrected here.
  if (result.document_text && entered.draft?.id === sent.inputs.file && sendsFile()) {
    byId("text").value = result.document_text;
    Object.assign(entered.draft, { text: byId("text").value, cites: Boolean(result.references?.length) });
    filesChanged();
  }
  // The view has what is shown of these, and the next check needs none of them.
  const lean = { ...result, passages: [], stages: [], searches: [] };
  const ended = { ...sent, text: sent.text ?? result.document_text, result: lean, view };
  const saysNothing = !result.findings?.length && !result.synthesis?.veto_triggered && !result.claims?.some((claim) => claim.verdict);
  const cameToNothing = result.status !== "complete" && saysNothing && last?.mode === sent.mode && isVersionOf(last);
  show(ended);
  // A run that failed, as on a wrong key, must not cost the next one what the last one had.
  last = cameToNothing ? last : ended;
  keep("last", last);
  tell(result.status === "complete" ? "Done." : "It ended early. What is missing is said below.");
  drawState();
  byId("result").focus();
}

function acceptFiles(zone, input, take) {
  byId(input).addEventListener("change", async ({ target }) => {
    if (target.files.length) await attempt(() => take([...target.files]));
    target.value = "";
  });
  const hover = (isOver) => (event) => byId(zone).classList.toggle("over", isOver && event.dataTransfer.types.includes("Files"));
  byId(zone).addEventListener("dragover", hover(true));
  byId(zone).addEventListener("dragleave", hover(false));
  byId(zone).addEventListener("drop", (event) => {
    hover(false)(event);
    if (event.dataTransfer.files.length) attempt(() => take([...event.dataTransfer.files]));
  });
}

acceptFiles("draft-zone", "draft-file", takeDraft);
acceptFiles("sources-zone", "source-files", takeSources);
// A file that is dropped anywhere else would be opened in place of this page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
form.addEventListener("input", ({ target }) => {
  if (target.type !== "file") formChanged();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  byId("go").focus();
  if (!isBusy) attempt(check);
});
byId("cancel").addEventListener("click", () => attempt(cancel));
byId("bring-back").addEventListener("click", bringBack);
byId("reset").addEventListener("click", () => {
  last = shown = null;
  keep("last", null);
  [entered.sources, byId("concept").value] = [[], ""];
  for (const id of ["result", "trouble", "progress"]) byId(id).replaceChildren();
  replaceText("", null);
  byId("text").focus();
});

attempt(async () => {
  const isWhole = restoreForm();
  [running, last] = [kept("running"), kept("last")];
  if (last?.view.format !== SERVER.format || !last.inputs) last = null;
  if (last) show(last);
  drawState();
  if (!isWhole) complain(new Trouble("The files were too large to keep over the reload. Add them again before the next check."));
  if (running) await check();
});
