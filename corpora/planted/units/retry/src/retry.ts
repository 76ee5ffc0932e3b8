export interface RetryOptions {
  attempts: number;
  delayMs: number;
  sleep: (ms: number) => Promise<void>;
  isFinal?: (error: unknown) => boolean;
}

/** Runs an action until it succeeds. */
export async function retry<T>(action: (attempt: number) => Promise<T>, options: RetryOptions): Promise<T> {
  const { attempts, delayMs, sleep, isFinal } = options;
  let failure: unknown;
  for (let attempt = 1; attempt <= attempts; attempt++) {
    if (attempt > 1) await sleep(delayMs * 2 ** (attempt - 2));
    try {
      return await action(attempt);
    } catch (error) {
      failure = error;
      if (isFinal?.(error)) break;
    }
  }
  throw failure;
}
