// Drives a task with the TypeScript SDK's tasks extension.
// Arguments: URL, access key, `settle` or `cancel`, and the arguments of `verify` as JSON.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createTaskSessionFromClient } from "@modelcontextprotocol/ext-tasks/client";

const [url, key, act, given] = process.argv.slice(-4);
const [protocolVersion, clientInfo] = ["2026-07-28", { name: "tribunal-tests", version: "0" }];
const authorised = { Authorization: `Bearer ${key}` };
const client = new Client(clientInfo, { versionNegotiation: { mode: "auto" } });
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: authorised } }));

// The extension leaves it to its host to send this revision's requests.
async function rawDispatch({ method, params }) {
  const headers = { "Content-Type": "application/json", Accept: "application/json", "MCP-Protocol-Version": protocolVersion, "Mcp-Method": method, "Mcp-Name": params.name ?? params.taskId };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  const { result, error } = await (await fetch(url, { method: "POST", headers: { ...headers, ...authorised }, body })).json();
  return error ? { kind: "error", error } : { kind: "result", result };
}

const clientCapabilities = { extensions: { "io.modelcontextprotocol/tasks": {} } };
const session = createTaskSessionFromClient(client, { endpointId: url, rawDispatch, v2RequestFraming: { protocolVersion, clientInfo, clientCapabilities } });
const execution = await session.callTool("verify", JSON.parse(given));
console.log(JSON.stringify({ kind: execution.kind, handle: execution.handle }));
if (act === "cancel") await execution.cancel();
console.log(JSON.stringify((await execution.settle()).outcome));
await session.close();
await client.close();
