import { expect, test } from 'vitest';
import { type Found, mutantsIn, project } from '../project.ts';

function verdicts(mutants: Found[]): string[] {
  return mutants.map(
    ({ line, original, replacement, status, judgedBy }) =>
      `${line}: ${original} → ${replacement}: ${status} by ${judgedBy}`,
  );
}

const VUE = {
  'vitest.config.js': `import vue from '@vitejs/plugin-vue';
    export default { plugins: [vue()], test: { environment: 'happy-dom' } };`,
  'src/Counter.vue': [
    '\uFEFF<template><button @click="add">{{ count + 0 }}</button></template>',
    '<script setup lang="ts" generic="T extends Array<number>">',
    "import { ref } from 'vue'",
    'const STEP = 2',
    'const { step = STEP, limit = 9 } = defineProps<{ step?: number; limit?: number }>()',
    'const count = ref(0)',
    'function add() { count.value += step }',
    'function room() { return limit }',
    '</script>',
  ].join('\r\n'),
  'src/Unmounted.vue': `<script setup>
    defineProps({ size: { default: 4 } });
    const label = String(SIZES + 1);
    </script>
    <script>export const SIZES = 6;</script>`,
  'test/counter.test.js': `import { expect, test } from 'vitest';
    import { createApp, nextTick } from 'vue';
    import Counter from '../src/Counter.vue';
    import Unmounted, { SIZES } from '../src/Unmounted.vue';
    test('counts', async () => {
      createApp(Counter).mount(document.body);
      document.querySelector('button').click();
      await nextTick();
      expect(document.body.textContent).toBe('2');
    });
    test('has sizes', () => expect([Unmounted.props.size.default, SIZES]).toEqual([4, 6]));`,
};

test('judges the scripts of Vue components', async () => {
  const { stdout } = await project(VUE).run('check', '--all', '--format', 'json');
  expect(JSON.parse(stdout).files['src/Counter.vue'].language).toBe('vue');
  expect(verdicts(mutantsIn(stdout))).toEqual([
    '4: 2 → 3: Killed by vitest',
    '5: 9 → 10: Survived by vitest',
    '6: 0 → 1: Killed by vitest',
    '7: { count.value += step } → {}: Killed by vitest',
    '7: count.value += step → count.value -= step: Killed by vitest',
    '8: limit → undefined: NoCoverage by vitest',
    '2: { size: { default: 4 } } → {}: Killed by vitest',
    '2: { default: 4 } → {}: Killed by vitest',
    '2: 4 → 5: Killed by vitest',
    '3: SIZES + 1 → SIZES - 1: NoCoverage by vitest',
    '3: 1 → 2: NoCoverage by vitest',
    '5: 6 → 7: Killed by vitest',
  ]);
});

const SVELTE = {
  'vitest.config.js': `import { svelte } from '@sveltejs/vite-plugin-svelte';
    export default { plugins: [svelte()], resolve: { conditions: ['browser'] }, test: { environment: 'happy-dom' } };`,
  'src/Legacy.svelte': `<script>
    export let seen, verbose;
    let clicks = 0;
    $: if (seen()) { verbose(clicks); }
    </script>
    <svelte:head><script>var ignored = 1;</script></svelte:head>
    <button on:click={() => clicks++}></button>`,
  'src/Runes.svelte': `<script lang="ts">
    import { Tally } from './tally.svelte.js';
    let { step = 2 }: { step?: number } = $props();
    const tally = new Tally(), total = $derived(tally.count * step);
    </script>
    <button onclick={() => tally.count++}>{total}</button>`,
  'src/tally.svelte.js': 'export class Tally { count = $state(0); }',
  'test/components.test.js': `import { expect, test, vi } from 'vitest';
    import { flushSync, mount } from 'svelte';
    import Legacy from '../src/Legacy.svelte';
    import Runes from '../src/Runes.svelte';
    function clicked(component, props) {
      const target = document.body.appendChild(document.createElement('div'));
      mount(component, { target, props });
      flushSync();
      target.querySelector('button').click();
      flushSync();
      return target.textContent;
    }
    test('counts', () => expect(clicked(Runes)).toBe('2'));
    // Only the mention of \`clicks\`, in code that never runs, makes the statement run again.
    test('looks again after a click', () => {
      const seen = vi.fn();
      clicked(Legacy, { seen });
      expect(seen).toHaveBeenCalledTimes(2);
    });`,
};

test('judges the scripts of Svelte components', async () => {
  const { stdout } = await project(SVELTE).run('check', '--all', '--no-witness', '--format', 'json');
  expect(JSON.parse(stdout).files['src/Runes.svelte'].language).toBe('svelte');
  expect(verdicts(mutantsIn(stdout))).toEqual([
    '3: 0 → 1: Survived by vitest',
    '4: seen() → true: Killed by vitest',
    '4: seen() → false: Killed by vitest',
    '4: verbose(clicks); → ;: Killed by vitest',
    '3: 2 → 3: Killed by vitest',
    '4: tally.count * step → tally.count / step: Killed by vitest',
    '1: 0 → 1: Killed by vitest',
  ]);
});
