// Calls the server's tools, as any MCP client does.

/** A failure in words for the reader. `passes` means that the same call may well work in a moment, and `needs` that it would with that many dollars. */
class Trouble extends Error {
  constructor(message, { code = "", passes = false, needs = null } = {}) {
    super(message);
    Object.assign(this, { code, passes, needs });
  }
}

/** The server words these for a program's author. */
const PLAINLY = new Map([
  ["AUTH_REQUIRED", "The server did not let this through. Under Keys, give a valid access key, or a model key of your own."],
  ["NOT_FOUND", "The server no longer has this check, or it belongs to another access key. Check again."],
]);
const KEY_REFUSED = "The server does not know this access key. Under Keys, give a valid access key, or empty that field.";
const FIELD_NAMES = { claim_text: "The claim", concept_name: "The concept's name", concept_description: "The description", text: "The text", documents: "The sources' text" };
/** The most that the server inflates a request to. */
const INFLATED_BYTES = 32 * 2 ** 20;

/** A reader of the page cannot set the server's variables, and need not meet their names. */
const withoutSettings = (text) => text.replace(/TRIBUNAL_MODEL\w*/g, "the server's model setting");

function refusal(text, { accessKey }) {
  const [, code = "", message = text] = /^([A-Z_]{5,}): (.*)$/s.exec(text) ?? [];
  const [, cause, needs] = /^(.*?)\s*To allow it, give --max-cost (\d+(?:\.\d+)?)/s.exec(message) ?? [];
  if (needs) return new Trouble(`This would cost more than one check may spend. ${cause}`, { code, needs: Number(needs) });
  const passes = ["RATE_LIMITED", "STORAGE_UNAVAILABLE"].includes(code);
  const plainly = code === "AUTH_REQUIRED" && accessKey ? KEY_REFUSED : PLAINLY.get(code);
  return new Trouble(plainly ?? withoutSettings(message).replace(/^\w+(?= )/, (name) => FIELD_NAMES[name] ?? name), { code, passes });
}

function headersFor({ accessKey, provider, modelKey, model }) {
  const headers = { "Content-Type": "application/json", Accept: "application/json", "MCP-Protocol-Version": "2025-11-25" };
  if (/[^ -~]/.test(accessKey + modelKey + model)) {
    throw new Trouble("A key or the model's name holds a character that cannot be sent. Copy it again.");
  }
  if (modelKey && !provider) throw new Trouble("Choose the provider that your model key is for.");
  if (model && !modelKey) throw new Trouble("A model of your choice needs your own key. Under Keys, give that, or empty “Model”.", { code: "AUTH_REQUIRED" });
  if (accessKey) headers.Authorization = `Bearer ${accessKey}`;
  if (modelKey) Object.assign(headers, { "X-Provider": model ? `${provider}/${model}` : provider, "X-Provider-Key": modelKey });
  return headers;
}

const callOf = (name, values) => ({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: { ...values, detail: "full" } } });

/** A request's body and any header that it needs, or `null` when it is too large even in gzip. */
async function packed(message) {
  const [json, most] = [JSON.stringify(message), FACTS.limits.request_bytes];
  const plain = new Blob([json]);
  if (plain.size <= most) return { body: json, headers: {} };
  const body = plain.size <= INFLATED_BYTES && (await new Response(plain.stream().pipeThrough(new CompressionStream("gzip"))).blob());
  return body && body.size <= most ? { body, headers: { "Content-Encoding": "gzip" } } : null;
}

const reach = (address, request) =>
  fetch(address, { ...request, redirect: "error", signal: AbortSignal.timeout(request.method === "POST" ? 180_000 : 600_000) }).catch(() => {
    throw new Trouble("The server could not be reached. Check your connection, and try again.", { passes: true });
  });

function unreadable({ status }) {
  return new Trouble(`The server's answer could not be read (HTTP ${status}). Try again.`, { passes: status === 429 || status >= 500 });
}

async function post(address, message, keys) {
  const [headers, request] = [headersFor(keys), await packed(message)];
  if (!request) throw new Trouble("This is too large for one request. Check the draft in parts, or use the tribunal command.");
  const response = await reach(address, { method: "POST", headers: { ...headers, ...request.headers }, body: request.body });
  const answer = await response.json().catch(() => null);
  if (answer?.error?.message) throw refusal(answer.error.message, keys);
  if (!answer || !response.ok) throw unreadable(response);
  return answer;
}

/** To or from an upload's own address, which is given no key. */
async function transfer(address, request = {}) {
  const response = await reach(address, request);
  if (!response.ok) throw unreadable(response);
  return response;
}

/** Gives a run's result, and the view of it that the renderer draws. */
async function callTool(name, values, keys) {
  const { result } = await post("mcp", callOf(name, values), keys);
  if (result?.isError) throw refusal(result.content[0].text, keys);
  const view = result?._meta?.[SERVER.metaKey];
  if (view?.format !== SERVER.format) throw new Trouble("The server has been updated. Reload this page: your draft stays.");
  for (const item of view.lead?.items ?? []) item.detail &&= withoutSettings(item.detail);
  return { result: result.structuredContent, view };
}
