/** The page's only script. It opens folds, which the reader can also do without it. */

export const SCRIPT = `
function reveal(id) {
  const target = document.getElementById(id);
  if (!target) return;
  const only = document.querySelector('.filter :checked')?.value;
  if (only && target.closest('.file') && !target.classList.contains(only))
    document.querySelector('.filter input').checked = true;
  for (let fold = target.closest('details'); fold; fold = fold.parentElement.closest('details')) fold.open = true;
  target.scrollIntoView();
  target.querySelector(':scope > summary')?.focus({ preventScroll: true });
}
addEventListener('hashchange', () => reveal(location.hash.slice(1)));
addEventListener('click', ({ target }) => {
  if (target.closest('a')?.hash === location.hash) reveal(location.hash.slice(1));
});
addEventListener('change', ({ target: { value } }) => {
  for (const line of document.querySelectorAll('.mutated')) line.open = line.classList.contains(value);
  const first = value && document.querySelector('.file.' + value);
  if (first) first.open = true;
});
if (location.hash) reveal(location.hash.slice(1));
`;
