- id: testbite
  name: testbite
  description: Fails if the tests would not notice an edit to the lines that are being committed.
  entry: testbite check --base HEAD
  args: [--fail-on-survivors]
  language: node
  files: \.(?:[cm]?[jt]sx?|vue|svelte|py)$
  pass_filenames: false
  stages: [pre-commit]
