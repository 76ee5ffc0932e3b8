/** Where each coding agent keeps its hooks, and the events at which `testbite hook` runs. */

export interface HookEvents {
  /** As `--agent` takes it. */
  agent: string;
  /** From the project's root. */
  file: string;
  /** Keys that the file must have beside `hooks`. */
  required?: { version: number };
  /** Whether a handler stands at `hooks.EVENT[].hooks[]`, or else at `hooks.EVENT[]`. */
  isGrouped: boolean;
  /** Each gets the same handler. The first marks the state of the files, and the second judges what has changed since. */
  events: [prompt: string, stop: string];
  /** The handler's `timeout`, in seconds for most agents. It lies beyond the hook's own hard stop. */
  timeout: number;
}

const USUAL = { isGrouped: true, timeout: 90 };

export const HOOK_EVENTS: HookEvents[] = [
  { ...USUAL, agent: 'claude-code', file: '.claude/settings.json', events: ['UserPromptSubmit', 'Stop'] },
  { ...USUAL, agent: 'codex', file: '.codex/hooks.json', events: ['UserPromptSubmit', 'Stop'] },
  {
    ...USUAL,
    agent: 'gemini',
    file: '.gemini/settings.json',
    events: ['BeforeAgent', 'AfterAgent'],
    // In milliseconds.
    timeout: USUAL.timeout * 1000,
  },
  {
    ...USUAL,
    agent: 'cursor',
    file: '.cursor/hooks.json',
    required: { version: 1 },
    isGrouped: false,
    events: ['beforeSubmitPrompt', 'stop'],
  },
];
