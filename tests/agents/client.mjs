// Drives a server with the official TypeScript client, and prints what it saw.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const { url, headers, launch, mode, calls } = JSON.parse(process.env.JOB);
const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
await client.connect(
  url
    ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } })
    : new StdioClientTransport(launch),
);
const seen = {
  version: client.getNegotiatedProtocolVersion(),
  instructions: client.getInstructions(),
  tools: (await client.listTools()).tools,
  results: [],
};
for (const [name, args] of calls) {
  const calling = client.callTool({ name, arguments: args });
  seen.results.push(await calling.catch((error) => error.code));
}
await client.close();
console.log(JSON.stringify(seen));
