/** What testbite adds to the plain `mocha` command. It would take `--no-watch` for a flag of Node's, and start again. */

export const QUIET = ['--reporter=dot', '--watch=false', '--no-color'];
