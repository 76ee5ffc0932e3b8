/** The coding agents that testbite can be set up for. */

export interface Agent {
  /** As `--agent` takes it: `claude-code`, `cursor`, `copilot`, `gemini`, `codex`… */
  id: string;
  name: string;
}
