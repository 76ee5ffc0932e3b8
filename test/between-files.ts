/** Test files share a process, so what one has replaced is put back before the next. */

import { afterAll, vi } from 'vitest';

afterAll(() => {
  vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals();
});
