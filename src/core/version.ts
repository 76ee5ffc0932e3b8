/** The version of testbite, and that of the reports it writes. */

import { createRequire } from 'node:module';

export const VERSION = (createRequire(import.meta.url)('../../package.json') as { version: string }).version;

/** Rises when a field of a JSON report goes, or changes its meaning. */
export const REPORT_FORMAT_VERSION = 1;
