/** A tester's line to its host. It keeps the process alive only when told to, so that an idle run can be noticed. */

import type { Envelope, FromTester, ToTester } from '../protocol.ts';

export interface Answer {
  result?: unknown;
  /** For a fetched module, its absolute path. */
  file?: string;
}

const sendRaw = process.send!.bind(process);
const { channel } = process;
const waiting = new Map<number, (answer: Extract<ToTester, { kind: 'answer' }>) => void>();
let asked = 0;
let held = true;

export function send(message: FromTester): void {
  sendRaw({ testbite: message } satisfies Envelope<FromTester>);
}

export function ask(method: string, args: unknown[]): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const id = ++asked;
    waiting.set(id, ({ error, ...answer }) => (error ? reject(Object.assign(new Error(), error)) : resolve(answer)));
    update();
    send({ kind: 'ask', id, method, args });
  });
}

export function isAsking(): boolean {
  return waiting.size > 0;
}

export function holdOpen(hold: boolean): void {
  held = hold;
  update();
}

export function listen(listener: (message: Exclude<ToTester, { kind: 'answer' }>) => void): void {
  process.on('message', (envelope: Envelope<ToTester> | null) => {
    const message = envelope?.testbite;
    if (message?.kind === 'answer') {
      waiting.get(message.id)?.(message);
      waiting.delete(message.id);
      update();
    } else if (message) listener(message);
  });
}

function update(): void {
  if (held || isAsking()) channel?.ref();
  else channel?.unref();
}
