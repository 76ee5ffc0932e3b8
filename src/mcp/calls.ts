/** Takes one call from its arguments to its result. */

import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import { once } from '../core/once.ts';
import type { Project } from '../core/project.ts';
import { openProject } from '../project/project.ts';
import { briefly } from './brevity.ts';
import { Desk, type Outcome } from './desk.ts';
import { failure } from './failure.ts';
import { inWords, reporter } from './progress.ts';
import { type Answer, USUAL_SECONDS } from './shapes.ts';
import type { Call, Setting, Tool } from './tool.ts';

type Shared = { project?: string; max_time?: number; offset?: number };

export class Calls {
  readonly #setting: Setting;
  /** By the project's root. */
  readonly #desks = new Map<string, Desk>();
  readonly #closing = new AbortController();

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  async take(tool: Tool, input: Shared, { mcpReq }: ServerContext): Promise<CallToolResult> {
    const { bounds, jobOf, idleMs } = this.#setting;
    const deadline = performance.now() + (input.max_time ?? USUAL_SECONDS) * 1000;
    const progress = reporter(mcpReq);
    const caller = { signal: mcpReq.signal, deadline, onProgress: progress.update };
    let known: Project | undefined;
    try {
      const project = (known = await openProject(bounds.folder(input.project)));
      const run: Call['run'] = async (own, work) => {
        this.#closing.signal.throwIfAborted();
        const key = own === undefined ? undefined : JSON.stringify([tool.name, project.cwd, own]);
        const desk = once(this.#desks, project.root, () => new Desk(idleMs));
        return answerTo(await desk.run({ project, key, work }, caller), tool.name);
      };
      const whole = await tool.answer(input, { project, bounds, jobOf, run });
      const answer = briefly(whole as Answer, 'prompt' in whole ? 0 : input.offset, tool.more);
      return { content: [{ type: 'text', text: JSON.stringify(answer) }], structuredContent: answer };
    } catch (error) {
      if (mcpReq.signal.aborted) throw error;
      return await failure(error, known);
    } finally {
      progress.close();
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all([...this.#desks.values()].map((desk) => desk.clear()));
  }
}

function answerTo(outcome: Outcome<Answer>, name: string): Answer {
  if (outcome.isWhole) {
    const { result, saved } = outcome;
    if (saved.length === 0) return result;
    const files = `${saved[0]}${saved.length > 1 ? ` and ${saved.length - 1} more` : ''}`;
    return {
      ...result,
      partial: true,
      summary: `Out of date: ${files} changed during the run. ${result.summary}`,
      next: `Call ${name} again, for the files as they are now. If a program keeps writing to one, have git ignore it.`,
    };
  }
  const { result, progress, goesOn } = outcome;
  return {
    ...result,
    partial: true,
    summary: `Partial: time ran out (${inWords(progress)}).${result ? ` So far: ${result.summary}` : ''}`,
    next: goesOn
      ? `The run goes on. Call ${name} again with the same arguments to get the rest. Saving a file first, or starting another run, begins it anew.`
      : `The run was stopped. Call get_tests to see what still waits, and then ${name} with a longer max_time.`,
  };
}
