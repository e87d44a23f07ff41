// The TypeScript SDK's client: node client.js '{"command" and "args", or "url" and "token"; "calls": [[name, arguments]]}'
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const { command, args, url, token, calls, linger } = JSON.parse(process.argv[2]);
const client = new Client({ name: "test", version: "1" });
await client.connect(url
  ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } })
  : new StdioClientTransport({ command, args, env: process.env }));
const { tools } = await client.listTools(), results = [];
for (const [name, given] of calls) results.push(await client.callTool({ name, arguments: given }));
console.log(JSON.stringify({ tools: tools.map(tool => tool.name), results }));
if (linger) await new Promise(done => setTimeout(done, 100_000));
await client.close();
