// Starts a check, follows it to its end, and answers the form's controls.

/** Short, so that the progress stays fresh and a reload loses nothing. */
const WAIT_SECONDS = 2;
const PAUSE_MS = 400;
const MAX_FAILURES = 6;
/** A paid check below this goes ahead once its estimate is shown. Without a price, tokens count. */
const TRIFLE = { dollars: 0.05, tokens: 25_000 };

/** The check that is under way: its id, and what was sent. */
let running = null;
/** The last one that ended, with its result and its view. */
let last = null;
let isBusy = false;
/** What the form held when its reader agreed to an estimate. */
let agreed = null;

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
  taking++;
  try {
    await act();
  } catch (error) {
    complain(error);
  } finally {
    taking--;
  }
  if (!taking) await filesChanged();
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
async function withEarlier(tool, values) {
  const result = earlier();
  // An answer goes to its finding's seat, also one that was ruled on, lest the finding be raised again.
  const answerable = result?.kind === "review" ? [...result.findings, ...(result.answers ?? []).map((own) => own.finding)] : [];
  const answers = [...new Set(answerable.map((own) => own.finding_id).reverse())].filter((id) => decisions.has(id)).map((id) => decisions.get(id));
  // The reader can see which sources are there, and may have removed them all.
  const lean = result && { ...result, had_documents: false, layout: undefined };
  for (const own of present(lean && [lean, { ...lean, reusable: undefined }])) {
    const all = { ...values, since: JSON.stringify(own), ...(answers.length > 0 && { decisions: answers }) };
    if (await packed(callOf(tool, all))) return all;
  }
  return values;
}

async function start(call, more) {
  const [tool, values] = await call();
  try {
    return await callTool(tool, await withEarlier(tool, { ...values, ...more }), keys());
  } catch (error) {
    // The server erases what it reads, and it may have refused before that.
    await erase(present(values.document, values.documents));
    throw error;
  }
}

/** Shows what a paid check will cost, and says whether it may go ahead. A dry run asks no model. */
async function mayGoAhead({ call, sent }) {
  const isPaid = [...providersAsked()].some((own) => !["builtin", "local"].includes(own));
  const terms = JSON.stringify([sent.inputs, keys().provider, keys().model]);
  if (agreed === terms) return true;
  byId("estimate").replaceChildren();
  if (!isPaid || !["draft", "claim"].includes(sent.mode)) return true;
  tell("Working out the cost…");
  const { result, view } = await start(call, { dry_run: true });
  if (result.kind !== "estimate") throw new Trouble("The cost could not be worked out, so nothing was checked. Try again.");
  const goesAhead = result.cost_usd === null ? result.tokens < TRIFLE.tokens : result.cost_usd < TRIFLE.dollars;
  const agree = () => {
    agreed = terms;
    byId("estimate").querySelector("button").remove();
    form.requestSubmit();
  };
  byId("estimate").append(...present(say("p", "", `Estimate: ${view.head.summary}`), !goesAhead && button("Go ahead", agree, "primary")));
  if (!goesAhead) tell("Nothing has been spent yet.");
  byId("estimate").querySelector("button")?.focus();
  return goesAhead;
}

async function check() {
  isBusy = true;
  drawState();
  try {
    if (!running) {
      if (value("pasted")) await takePasted();
      checkForm();
      if (last) await applyAccepted(last);
      const asked = await order();
      if (!(await mayGoAhead(asked))) return;
      tell("Sending…");
      const { result } = await start(asked.call, { wait_seconds: 0 });
      [running, agreed] = [{ ...asked.sent, id: result.run_id }, null];
      await keepAny("running", running);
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
  keepAny("running", null);
}

async function end({ id, cancelling, ...sent }, { result, view }) {
  forget();
  if (result.kind === "unfinished") {
    drawState();
    byId("go").focus();
    return tell("Cancelled. Nothing had been checked yet.");
  }
  // The view has what is shown of the passages, and the next check needs none of them.
  const ended = { ...sent, result: { ...result, passages: [] }, view };
  const saysNothing = !result.findings?.length && !result.synthesis?.veto_triggered && !result.claims?.some((claim) => claim.verdict);
  const cameToNothing = result.status !== "complete" && saysNothing && last?.mode === sent.mode && isVersionOf(last);
  const made = last ? acceptedIn(last).map((own) => own.id) : [];
  show(ended);
  // A run that failed, as on a wrong key, must not cost the next one what the last one had.
  last = cameToNothing ? last : ended;
  // A correction that was made must not be made again, should its words come back.
  for (const id of cameToNothing ? [] : made) if (!view.steps?.some((own) => own.id === id)) decide(id, null);
  await keepAny("last", last);
  tell(result.status === "complete" ? "Done." : "It ended early. What is missing is said below.");
  drawState();
  byId("result").focus({ preventScroll: true });
  byId("result").scrollIntoView({ block: "start" });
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
  restored.then(() => isBusy || attempt(check));
});
byId("cancel").addEventListener("click", () => attempt(cancel));
byId("add-pasted").addEventListener("click", () => attempt(takePasted));
byId("bring-back").addEventListener("click", bringBack);
byId("reset").addEventListener("click", () => {
  last = shown = null;
  keepAny("last", null);
  byId("concept").value = "";
  for (const id of ["result", "trouble", "progress", "estimate"]) byId(id).replaceChildren();
  replaceText("", null, []);
  byId("text").focus();
});

const restored = attempt(async () => {
  await restoreForm();
  [running, last] = [await keptAny("running"), await keptAny("last")];
  if (last?.view.format !== SERVER.format) last = null;
  if (last) show(last);
  drawState();
});
restored.then(() => running && attempt(check));
