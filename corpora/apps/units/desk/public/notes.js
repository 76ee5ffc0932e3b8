/** Searches and deletes on the page of notes. */

const search = /** @type {HTMLInputElement} */ (document.querySelector('#search'));
const count = /** @type {HTMLElement} */ (document.querySelector('#count'));
const list = /** @type {HTMLElement} */ (document.querySelector('#notes'));

function refresh() {
  const wanted = search.value.toLowerCase();
  const items = [...list.querySelectorAll('li')];
  for (const item of items) item.hidden = !item.querySelector('h2')?.textContent?.toLowerCase().includes(wanted);
  count.textContent = `Notes shown: ${items.filter(({ hidden }) => !hidden).length}`;
}

search.addEventListener('input', refresh);
refresh();

for (const item of list.querySelectorAll('li')) {
  item.querySelector('button')?.addEventListener('click', async () => {
    const body = new URLSearchParams({ id: item.dataset.id ?? '' });
    const response = await fetch('/notes/delete', { method: 'POST', body });
    if (response.status !== 204) return location.assign('/notes');
    item.remove();
    refresh();
  });
}
