/** The tools `harden` and `hunt`. Each spells its job as a command line, so that `testbite resume` can take it over. */

import { z } from 'zod';
import { HARDEN_MODES } from '../../jobs/harden/options.ts';
import { HUNT_MODES } from '../../jobs/hunt/options.ts';
import { offset, scope, text, texts } from '../shapes.ts';
import { PROPOSES, tool } from '../tool.ts';
import { answersSoFar, carryOut } from './model-jobs.ts';
import { yielded } from './yield.ts';
import { askedIn, wordsOf } from './scope.ts';

const count = z.int().min(1).max(10_000).optional();

export const hardenTool = tool({
  name: 'harden',
  title: 'Draft tests for the survivors',
  description:
    'Drafts tests that kill what check_tests found, and proves each. It writes nothing into the project: a drafted test pins what the code does now, which may be the bug, so you confirm each value against your task and then name its id to accept_tests. The mode witness needs no model. The modes example and property return requests for you to answer, unless the config names a model.',
  input: z.strictObject({
    ...scope,
    modes: z.array(z.enum(HARDEN_MODES)).min(1).optional().describe('Default: witness, and example with a model.'),
    max_functions: count.describe('Ask about this many functions. Default: 20.'),
    offset,
  }),
  output: yielded,
  annotations: PROPOSES,
  answer(input, call) {
    const words = wordsOf('harden', {
      ...askedIn(input, call),
      mode: input.modes,
      'max-functions': input.max_functions,
    });
    const job = call.jobOf(words, call.project.cwd);
    return call.run([words, answersSoFar(call.project)], (work) => carryOut(call.project, job, words, work));
  },
});

export const huntTool = tool({
  name: 'hunt',
  title: 'Find bugs with tests written from the spec',
  description:
    'Looks for bugs that are in the code already. Tests are written from the spec, doc comments and types alone, and one that fails every time is a finding. Unless the config names a model, it returns requests: a fresh context that has not seen the code must answer each black-box one, and answer_requests goes on. The modes spec and property test functions; assumptions reads the code and attacks what it takes for granted; http, browser and cli test the running program that "app" in testbite.config.json describes (start, url, bin).',
  input: z.strictObject({
    ...scope,
    modes: z.array(z.enum(HUNT_MODES)).min(1).optional().describe('Default: spec and property.'),
    specs: texts.optional().describe('Markdown or text files that say what the code should do.'),
    units: texts.optional().describe('Only these functions, classes, resources, pages or subcommands.'),
    openapi: text.optional().describe('http: the OpenAPI file.'),
    pages: z
      .array(z.string().regex(/^\/(?![/\\])[^\s\0]*$/, 'A page is a path in the app, such as /login.'))
      .max(200)
      .optional()
      .describe('browser: paths in the app, such as /login.'),
    until: z.enum(['assumptions', 'map']).optional().describe('assumptions: stop after this step.'),
    classify: z.boolean().optional().describe('Ask for a second opinion on each finding.'),
    max_units: count.describe('Hunt in this many units. Default: 20.'),
    offset,
  }),
  output: yielded,
  annotations: PROPOSES,
  answer(input, call) {
    const { modes, specs = [], units, openapi, pages, until, classify, max_units } = input;
    for (const path of specs) call.bounds.inside(call.project, path);
    const words = wordsOf('hunt', {
      ...askedIn(input, call),
      mode: modes,
      spec: specs,
      unit: units,
      // Absolute, so that it cannot be read as an address.
      openapi: openapi && call.bounds.inside(call.project, openapi),
      page: pages,
      until,
      classify,
      'max-units': max_units,
    });
    const job = call.jobOf(words, call.project.cwd);
    return call.run([words, answersSoFar(call.project)], (work) => carryOut(call.project, job, words, work));
  },
});
