// Talks to the chat client: MCP Apps, which is JSON-RPC over postMessage.

const PROTOCOL_VERSION = "2026-01-26";
/** Short, so that the stages shown stay fresh and no host gives up on the call. */
const WAIT_SECONDS = 10;
const REPLY_MS = 60_000;
/** The pause before a poll. It doubles after each failure. */
const PAUSE_MS = 1_000;
const MAX_FAILURES = 5;
const PASSING_REFUSAL = /^(RATE_LIMITED|STORAGE_UNAVAILABLE)\b/;

const main = document.querySelector("main");
const statusLine = document.getElementById("status");
const pending = new Map();
let lastId = 0;
let capabilities = {};
let detail;
/** Rises whenever the run on show is replaced, which ends the loop that followed it. */
let turn = 0;

const send = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function request(method, params, ms) {
  const id = ++lastId;
  const reply = new Promise((resolve, reject) => {
    pending.set(id, { resolve, reject });
    if (ms) setTimeout(() => reject(new Error("The chat client did not answer.")), ms);
  });
  send({ id, method, params });
  return reply.finally(() => pending.delete(id));
}

function tell(text, ...controls) {
  statusLine.replaceChildren(...present(paragraph("", text), controls));
}

function showOnly(word, summary, mark = "–") {
  const top = { kind: "Run", label: { tone: "missing", mark, word }, summary: String(summary) };
  main.replaceChildren(head({ ...top, about: [], figures: [], tallies: [], caveats: [] }));
  tell("");
}

const firstText = (reply) => reply?.content?.find?.((block) => block?.type === "text")?.text;

/** Draws a tool's reply, and returns the run's id while there is more to wait for. */
function draw(reply) {
  if (reply?.isError) {
    showOnly("No result", firstText(reply) ?? "The call was refused.");
    return null;
  }
  const view = reply?._meta?.[SERVER.metaKey];
  if (!view) {
    const cause = "This client did not give the card a view of the result.";
    showOnly("Cannot be shown", `${cause} Read the tool's own output, or ask the assistant.`);
    return null;
  }
  try {
    if (view.format !== SERVER.format) throw new Error("The view is of another version.");
    main.replaceChildren(...layout(view));
    tell("");
    return view.follow;
  } catch {
    // Part of a result could mislead, so none of it is drawn.
    showOnly("Cannot be shown", "This card cannot read the reply. Read the tool's own output.");
    return null;
  }
}

/** A client may keep a reply without its `_meta`. Asking for the run again brings the view. */
function runWithoutView(reply) {
  if (reply?.isError || reply?._meta?.[SERVER.metaKey] || !capabilities.serverTools) return null;
  try {
    return (reply.structuredContent ?? JSON.parse(firstText(reply))).run_id;
  } catch {
    return null;
  }
}

async function follow(runId) {
  const mine = ++turn;
  if (!runId) return;
  if (!capabilities.serverTools) {
    tell("This client does not let the card follow a run. Ask the assistant for the result.");
    return;
  }
  const call = { name: "get_result", arguments: { run_id: runId, wait_seconds: WAIT_SECONDS } };
  if (detail) call.arguments.detail = detail;
  let cause;
  for (let failures = 0; failures < MAX_FAILURES; ) {
    tell(failures ? "The last check failed. Trying again…" : "This card updates when the run ends.");
    await sleep(PAUSE_MS * 2 ** failures);
    if (mine !== turn) return;
    try {
      const reply = await request("tools/call", call, REPLY_MS);
      if (mine !== turn) return;
      if (reply?.isError && PASSING_REFUSAL.test(firstText(reply))) throw new Error(firstText(reply));
      if (!draw(reply)) return;
      failures = 0;
    } catch (error) {
      if (mine !== turn) return;
      cause = error.message;
      failures += 1;
    }
  }
  const again = el("button", "", "Check again");
  again.addEventListener("click", () => follow(runId));
  tell(`This card has lost touch with the run, which may have ended since. ${cause}`, again);
}

function applyContext(context) {
  if (["light", "dark"].includes(context?.theme)) {
    document.documentElement.dataset.theme = context.theme;
  }
}

const handlers = new Map(
  Object.entries({
    ping() {},
    "ui/notifications/host-context-changed": applyContext,
    "ui/notifications/tool-input"(params) {
      detail = params?.arguments?.detail;
    },
    "ui/notifications/tool-result"(reply) {
      follow(draw(reply) ?? runWithoutView(reply));
    },
    "ui/notifications/tool-cancelled"(params) {
      turn += 1;
      showOnly("Cancelled", `The call was stopped before it gave a result. ${params?.reason ?? ""}`);
    },
    "ui/resource-teardown"() {
      turn += 1;
    },
  }),
);

addEventListener("message", ({ source: sender, data }) => {
  if (sender !== parent || data?.jsonrpc !== "2.0") return;
  const { id, method, params, result, error } = data;
  if (method === undefined) {
    if (error) pending.get(id)?.reject(new Error(error.message));
    else pending.get(id)?.resolve(result);
    return;
  }
  handlers.get(method)?.(params);
  if (id === undefined) return;
  const unknown = { code: -32601, message: "Method not found" };
  send(handlers.has(method) ? { id, result: {} } : { id, error: unknown });
});

// A sandboxed frame cannot open a page itself, so the host is asked to.
main.addEventListener("click", async (event) => {
  const url = event.target.closest("a")?.getAttribute("href");
  if (!url) return;
  event.preventDefault();
  if (url.startsWith("#")) return document.getElementById(url.slice(1))?.scrollIntoView();
  const opened = await request("ui/open-link", { url }).catch(() => ({ isError: true }));
  if (opened?.isError) tell(`This client did not open the link. Its address is ${url}`);
});

async function connect() {
  showOnly("Working", "There is no result yet.", "…");
  const appInfo = { name: "Tribunal", version: SERVER.version };
  const hello = { protocolVersion: PROTOCOL_VERSION, appInfo, appCapabilities: {} };
  const host = await request("ui/initialize", hello);
  capabilities = host.hostCapabilities ?? {};
  applyContext(host.hostContext);
  send({ method: "ui/notifications/initialized", params: {} });
  new ResizeObserver(() => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    send({ method: "ui/notifications/size-changed", params: { height } });
  }).observe(document.body);
}

connect().catch((error) => showOnly("Cannot be shown", `The client refused this card. ${error.message}`));
