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
const ownTestCommand = z
  .union([text, z.literal(false)], { error: 'a command, or false' })
  .optional()
  .meta({
    description: "The shell command that runs the package's tests, in its folder, or false to leave them out.",
    examples: ['vitest run --project unit', false],
  });
const buildCommand = z
  .union([text, z.literal(false)], { error: 'a command, or false' })
  .optional()
  .meta({
    description:
      'What builds the package for those that import it, or false to use its files as they are. By default, its build script.',
    examples: ['tsc -p tsconfig.build.json', false],
  });
const packageSettings = z.strictObject(
  { runner, testCommand: ownTestCommand, buildCommand, python, isolated, failUnder, minCoverage },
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
    generators: z
      .union([text, texts], { error: 'a path, or a list of paths' })
      .optional()
      .meta({
        description: "Modules with the project's own generators for property tests, as paths from this file.",
        examples: ['test/arbitraries.ts'],
      }),
    targets: z
      .array(
        z.strictObject(
          {
            path: text,
            unit: text.optional(),
            spec: z.union([text, texts], { error: 'a path, or a list of paths' }).optional(),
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
