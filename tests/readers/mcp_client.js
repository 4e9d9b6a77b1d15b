// Plays an agent through the official client: mcp_client.js REQUEST ANSWER. The request has the server's command line
// and the calls to make. An "id" of null stands for the job that was started last.
import { readFileSync, writeFileSync } from 'node:fs';
import process from 'node:process';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const { server, calls } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const client = new Client({ name: 'test', version: '1' });
await client.connect(new StdioClientTransport({ command: server[0], args: server.slice(1), env: process.env }));
const answer = { tools: (await client.listTools()).tools, instructions: client.getInstructions(), results: [] };
let job;
for (const [name, given] of calls) {
  const result = await client.callTool({ name, arguments: given.id === null ? { ...given, id: job } : given });
  job = result.structuredContent?.id ?? job;
  answer.results.push(result);
}
await client.close();
writeFileSync(process.argv[3], JSON.stringify(answer));
