/** What the JSON of each job says of the testbite that wrote it. */

import { REPORT_FORMAT_VERSION, VERSION } from '../core/version.ts';

export const VERSIONS = { version: VERSION, formatVersion: REPORT_FORMAT_VERSION };
