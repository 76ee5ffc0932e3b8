/** A loopback server, and the bodies with which each API answers. */

import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export interface Heard {
  path: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  at: number;
}

export type Said = { status?: number; headers?: Record<string, string>; body: unknown } | 'silence' | 'hang-up';

export interface Server {
  url: string;
  heard: Heard[];
  close(): Promise<void>;
}

/** The last of the script is repeated. */
export async function serve(...script: Said[]): Promise<Server> {
  const heard: Heard[] = [];
  const server = createServer((request, response) => {
    let text = '';
    request.setEncoding('utf8').on('data', (part) => (text += part));
    request.on('end', () => {
      const said = script[heard.length] ?? script.at(-1)!;
      heard.push({ path: request.url!, headers: request.headers, body: JSON.parse(text), at: performance.now() });
      if (said === 'hang-up') response.destroy();
      if (typeof said === 'string') return;
      response.writeHead(said.status ?? 200, { 'content-type': 'application/json', ...said.headers });
      response.end(typeof said.body === 'string' ? said.body : JSON.stringify(said.body));
    });
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  const close = (): Promise<void> => new Promise((closed) => server.close(() => closed()).closeAllConnections());
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, heard, close };
}

// Each counts 1,000 tokens in and 200 out.

export function message(text: string, stop = 'end_turn'): Said {
  const content = text === '' ? [] : [{ type: 'text', text }];
  const usage = { input_tokens: 1000, output_tokens: 200 };
  return { body: { id: 'msg_1', type: 'message', role: 'assistant', content, stop_reason: stop, usage } };
}

export function chat(content: string | null, finish = 'stop', refusal: string | null = null): Said {
  const choices = [{ index: 0, message: { role: 'assistant', content, refusal }, finish_reason: finish }];
  const usage = { prompt_tokens: 1000, completion_tokens: 200, total_tokens: 1200 };
  return { body: { id: 'chatcmpl-1', object: 'chat.completion', created: 1, choices, usage } };
}

export function responses(part: object, incomplete?: string): Said {
  const output = [{ type: 'message', id: 'msg_1', role: 'assistant', status: 'completed', content: [part] }];
  const end = incomplete
    ? { status: 'incomplete', incomplete_details: { reason: incomplete } }
    : { status: 'completed' };
  return { body: { id: 'resp_1', created_at: 1, ...end, output, usage: { input_tokens: 1000, output_tokens: 200 } } };
}

export function gemini(text: string, finishReason = 'STOP'): Said {
  const content = text === '' ? undefined : { role: 'model', parts: [{ text }] };
  const usageMetadata = { promptTokenCount: 1000, candidatesTokenCount: 150, thoughtsTokenCount: 50 };
  return { body: { candidates: [{ content, finishReason }], usageMetadata } };
}

export function ollama(content: string, reason = 'stop'): Said {
  const counts = { prompt_eval_count: 1000, eval_count: 200 };
  return { body: { message: { role: 'assistant', content }, done: true, done_reason: reason, ...counts } };
}

export function error(status: number, fields: object = {}, headers?: Record<string, string>): Said {
  return { status, headers, body: { error: { message: 'no', ...fields } } };
}
