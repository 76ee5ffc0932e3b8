/** Searches and deletes on the page of notes. It runs before the page is shown, so no early click is lost. */

function refresh() {
  const search = /** @type {HTMLInputElement} */ (document.querySelector('#search'));
  const count = /** @type {HTMLElement} */ (document.querySelector('#count'));
  const wanted = search.value.toLowerCase();
  const items = [...document.querySelectorAll('li')];
  for (const item of items) item.hidden = !item.querySelector('h2')?.textContent?.toLowerCase().includes(wanted);
  count.textContent = `Notes shown: ${items.filter(({ hidden }) => !hidden).length}`;
}

/** @type {(item: HTMLElement) => Promise<void>} */
async function remove(item) {
  const body = new URLSearchParams({ id: item.dataset.id ?? '' });
  const response = await fetch('/notes/delete', { method: 'POST', body, keepalive: true });
  if (response.status !== 204) return location.assign('/notes');
  item.remove();
  refresh();
}

addEventListener('pageshow', refresh);
addEventListener('input', ({ target }) => {
  if (target instanceof Element && target.id === 'search') refresh();
});
addEventListener('click', ({ target }) => {
  const item = target instanceof HTMLButtonElement && target.closest('li');
  if (item) void remove(item);
});
