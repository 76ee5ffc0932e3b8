/** The shape of `testbite.config.json`. schema/config.schema.json is emitted from it. */

import { z } from 'zod';

export const CONFIG_VERSION = 1;

// Each `error` completes the sentence "… must be".
const text = z.string({ error: 'a string that is not empty' }).min(1);
const texts = z.array(text, { error: 'a list of strings' });
const glob = z.string({ error: 'a glob that is relative to this file and does not start with "!"' }).regex(/^[^!/]/);
const globs = z.array(glob, { error: 'a list of globs' });
const percent = z.union([z.number(), z.string()], { error: 'a percentage' });

const runner = text.optional().meta({ description: 'The runner to use. Detected by default.', examples: ['vitest'] });
const testCommand = text.optional().meta({
  description: "The shell command that runs the tests. By default, the test step of the package's test script.",
  examples: ['vitest run --project unit'],
});
const python = text.optional().meta({
  description: 'The Python interpreter: a path from this file, or a name on the PATH. Detected by default.',
  examples: ['.venv/bin/python', 'python3.12'],
});
const isolated = z
  .boolean({ error: 'true or false' })
  .optional()
  .meta({
    description: 'Declares that each worker has its own ports and databases, and that tests start them clean.',
    examples: [true],
  });
const failUnder = percent.optional().meta({
  description: 'Fail when the mutation score is below this percentage.',
  examples: [90, '90%', 0.9],
});
const minCoverage = percent.optional().meta({
  description: 'Fail when the line coverage of the scope is below this percentage.',
  examples: [90, '90%', 0.9],
});
const commandOrFalse = z.union([text, z.literal(false)], { error: 'a command, or false' });
const ownTestCommand = commandOrFalse.optional().meta({
  description: "The shell command that runs the package's tests, in its folder, or false to leave them out.",
  examples: ['vitest run --project unit', false],
});
const buildCommand = commandOrFalse.optional().meta({
  description:
    'What builds the package for those that import it, or false to use its files as they are. By default, its build script.',
  examples: ['tsc -p tsconfig.build.json', false],
});
const packageSettings = z.strictObject(
  { runner, testCommand: ownTestCommand, buildCommand, python, isolated, failUnder, minCoverage },
  { error: 'an object' },
);

const oneOrMore = z.union([text, texts], { error: 'a path, or a list of paths' });
const credential = z.union([text, z.number(), z.strictObject({ env: text })], {
  error: 'a string that is not empty, or {"env": "NAME"}',
});
const identity = z.object({ about: text.optional() }, { error: 'an object' }).catchall(credential);
const app = z.strictObject(
  {
    start: text.optional().meta({
      description: "The shell command that starts the app, in this file's folder.",
      examples: ['npm start'],
    }),
    url: text.optional().meta({ description: 'Where the app answers.', examples: ['http://localhost:3000'] }),
    reset: text.optional().meta({
      description: 'The shell command that brings the app to its first state. By default, it is started anew.',
      examples: ['npm run seed'],
    }),
    readyTimeout: z
      .number({ error: 'a number of seconds, more than 0' })
      .positive()
      .optional()
      .meta({ description: 'How many seconds a start or a reset may take. By default, 60.', examples: [120] }),
    openapi: text.optional().meta({
      description: 'The OpenAPI document: a path from this file, or the path at which the app serves it.',
      examples: ['openapi.yaml', '/openapi.json'],
    }),
    specs: oneOrMore.optional().meta({
      description: 'What the app is to do, in prose, as paths from this file.',
      examples: [['docs/api.md']],
    }),
    pages: oneOrMore.optional().meta({ description: 'The pages to test in a browser.', examples: [['/', '/login']] }),
    chromium: text.optional().meta({
      description: 'The browser: a path from this file, or a name on the PATH. Detected by default.',
      examples: ['/usr/bin/chromium'],
    }),
    bin: text.optional().meta({ description: 'The command-line program to test.', examples: ['node bin/cli.js'] }),
    identities: z
      .record(z.string(), identity, { error: 'an object' })
      .optional()
      .meta({
        description: 'The users as whom tests act. A test reads each field from TESTBITE_NAME_FIELD.',
        examples: [{ alice: { about: 'an ordinary user', username: 'alice', password: { env: 'ALICE_PASSWORD' } } }],
      }),
  },
  { error: 'an object' },
);

export const configSchema = z
  .strictObject({
    $schema: text.optional().describe('Where an editor finds this schema.'),
    version: z
      .literal(CONFIG_VERSION, { error: `the number ${CONFIG_VERSION}` })
      .optional()
      .describe('The version of this format.'),
    include: globs.optional().meta({
      description: 'Mutate only what these globs match, even if it is left out by default.',
      examples: [['src/**']],
    }),
    exclude: globs.optional().meta({
      description: 'Do not mutate what these globs match.',
      examples: [['src/legacy/**']],
    }),
    ignore: z
      .strictObject(
        {
          operators: texts.optional().meta({
            description: 'Operators whose mutants are ignored.',
            examples: [['StringLiteral']],
          }),
          callees: texts.optional().meta({
            description: 'Calls that count as logging, beside the built-in ones.',
            examples: [['track', 'metrics.*']],
          }),
        },
        { error: 'an object' },
      )
      .optional()
      .meta({ description: 'Mutants that are reported as ignored.', examples: [{ callees: ['track'] }] }),
    generators: oneOrMore.optional().meta({
      description: "Modules with the project's own generators for property tests, as paths from this file.",
      examples: ['test/arbitraries.ts'],
    }),
    targets: z
      .array(
        z.strictObject(
          {
            path: text,
            unit: text.optional(),
            spec: oneOrMore.optional(),
          },
          { error: 'an object with a "path"' },
        ),
        { error: 'a list' },
      )
      .optional()
      .meta({
        description: 'What hunt is aimed at when it is given no scope: files or folders, each with its unit and specs.',
        examples: [[{ path: 'src/cart.ts', unit: 'total', spec: ['docs/cart.md'] }]],
      }),
    app: app.optional().meta({
      description: 'The running program that hunt tests from outside.',
      examples: [{ start: 'npm start', openapi: 'openapi.yaml' }],
    }),
    base: text.optional().meta({
      description: 'The branch or commit that changes are measured from.',
      examples: ['origin/develop'],
    }),
    runner,
    testCommand,
    python,
    workers: z
      .int({ error: 'a whole number, 1 or more' })
      .min(1)
      .optional()
      .meta({ description: 'How many test processes run at once.', examples: [4] }),
    isolated,
    failUnder,
    minCoverage,
    model: z
      .string({ error: '"agent", or a name after anthropic/, openai/, google/ or ollama/' })
      .regex(/^(?:agent|(?:anthropic|openai|google|ollama)\/\S+)$/)
      .optional()
      .meta({ description: 'The model that writes tests, as for --model.', examples: ['anthropic/claude-sonnet-4-5'] }),
    maxCost: z
      .number({ error: 'a number of dollars, 0 or more' })
      .min(0)
      .optional()
      .meta({ description: 'The most that one run may spend on a model, in dollars. By default, 2.', examples: [0.5] }),
    packages: z
      .record(z.string(), packageSettings, { error: 'an object' })
      .optional()
      .meta({
        description: 'Settings for single packages, by folder, glob or name. Later entries win.',
        examples: [{ 'packages/legacy': { failUnder: 40 } }],
      }),
    sandbox: z
      .strictObject(
        {
          allow: z
            .array(z.union([text, z.number()], { error: 'a port, a variable or a path' }), { error: 'a list' })
            .optional()
            .meta({
              description:
                'Ports (5432, "db:5432"), variables ("$DATABASE_URL", "$PG*") and paths (absolute, from ~, or from this file) that tests may use.',
              examples: [[5432, '$DATABASE_URL', '.env.test', '~/.cache/my-tool']],
            }),
        },
        { error: 'an object' },
      )
      .optional()
      .meta({
        description: 'What tests may do outside the private copy.',
        examples: [{ allow: ['~/.cache/my-tool'] }],
      }),
  })
  .meta({ title: 'testbite.config.json' });

export type ConfigFile = z.infer<typeof configSchema>;
