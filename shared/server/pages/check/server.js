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

function refusal(text) {
  const [, code = "", message = text] = /^([A-Z_]{5,}): (.*)$/s.exec(text) ?? [];
  const [, cause, needs] = /^(.*?)\s*To allow it, give --max-cost (\d+(?:\.\d+)?)/s.exec(message) ?? [];
  if (needs) return new Trouble(`This would cost more than one check may spend. ${cause}`, { code, needs: Number(needs) });
  const passes = ["RATE_LIMITED", "STORAGE_UNAVAILABLE"].includes(code);
  return new Trouble(PLAINLY.get(code) ?? message, { code, passes });
}

function headersFor({ accessKey, provider, modelKey, model }) {
  const headers = { "Content-Type": "application/json", Accept: "application/json", "MCP-Protocol-Version": "2025-11-25" };
  if (/[^ -~]/.test(accessKey + modelKey + model)) {
    throw new Trouble("A key or the model's name holds a character that cannot be sent. Copy it again.");
  }
  if (modelKey && !provider) throw new Trouble("Choose the provider that your model key is for.");
  if (accessKey) headers.Authorization = `Bearer ${accessKey}`;
  if (modelKey) Object.assign(headers, { "X-Provider": model ? `${provider}/${model}` : provider, "X-Provider-Key": modelKey });
  return headers;
}

const bodyFor = (name, values) =>
  JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: { ...values, detail: "full" } } });

/** Gives a run's result, and the view of it that the renderer draws. */
async function callTool(name, values, keys) {
  const request = { method: "POST", headers: headersFor(keys), body: bodyFor(name, values), redirect: "error" };
  const response = await fetch("mcp", { ...request, signal: AbortSignal.timeout(180_000) }).catch(() => {
    throw new Trouble("The server could not be reached. Check your connection, and try again.", { passes: true });
  });
  const { result, error } = (await response.json().catch(() => null)) ?? {};
  if (error?.message) throw refusal(error.message);
  if (result?.isError) throw refusal(result.content[0].text);
  const view = result?._meta?.[SERVER.metaKey];
  if (!view) {
    const passes = response.status === 429 || response.status >= 500;
    throw new Trouble(`The server's answer could not be read (HTTP ${response.status}). Try again.`, { passes });
  }
  if (view.format !== SERVER.format) throw new Trouble("The server has been updated. Reload this page: your draft stays.");
  return { result: result.structuredContent, view };
}
