/** The HTML of the pages. */

import { giftsOf, notesOf } from './desk.js';

/** @typedef {import('./desk.js').Member} Member */
/** @typedef {Record<string, string | undefined>} Form */

/** @type {(text?: string) => string} */
function escaped(text = '') {
  return text.replaceAll(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** @type {(title: string, member: Member | undefined, problem: string | undefined, main: string) => string} */
function layout(title, member, problem, main) {
  const header = `<header>
  <nav aria-label="Main"><a href="/notes">Notes</a> <a href="/points">Points</a></nav>
  <form method="post" action="/logout">Logged in as ${member?.handle} <button>Log out</button></form>
</header>`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>${title} - Desk</title>
${member ? header : ''}
<main>
  <h1>${title}</h1>
  ${problem ? `<p role="alert">${escaped(problem)}</p>` : ''}
  ${main}
</main>
</html>`;
}

/** @type {(form: Form, problem?: string) => string} */
export function loginPage(form, problem) {
  const main = `<form method="post" action="/login" novalidate>
    <p><label>Email <input name="email" type="email" value="${escaped(form.email)}"></label></p>
    <p><label>Password <input name="password" type="password"></label></p>
    <button>Log in</button>
  </form>`;
  return layout('Log in', undefined, problem, main);
}

/** @type {(member: Member, form: Form, problem?: string) => string} */
export function notesPage(member, form, problem) {
  const items = notesOf(member).map(
    ({ id, title, text }) => `<li data-id="${id}">
      <h2>${escaped(title)}</h2>
      <p>${escaped(text)}</p>
      <button aria-label="Delete ${escaped(title)}">Delete</button>
    </li>`,
  );
  const main = `<script src="/notes.js"></script>
  <form method="post" action="/notes" aria-label="New note">
    <p><label for="title">Title</label> <input id="title" name="title" value="${escaped(form.title)}"></p>
    <p><label for="text">Text</label> <textarea id="text" name="text">\n${escaped(form.text)}</textarea></p>
    <button>Add note</button>
  </form>
  <p><label for="search">Search</label> <input id="search" type="search"></p>
  <p id="count" role="status">Notes shown: ${items.length}</p>
  <ul id="notes" aria-label="Your notes">${items.join('')}</ul>`;
  return layout('Notes', member, problem, main);
}

/** @type {(member: Member, form: Form, problem?: string) => string} */
export function pointsPage(member, form, problem) {
  const items = giftsOf(member).map(({ from, to, amount }) => `<li>${from} gave ${amount} to ${to}</li>`);
  const main = `<p role="status">Balance: ${member.points}</p>
  <form method="post" action="/points" aria-label="Give points">
    <p><label for="to">To</label> <input id="to" name="to" value="${escaped(form.to)}"></p>
    <p><label for="amount">Amount</label> <input id="amount" name="amount" value="${escaped(form.amount)}"></p>
    <button>Give</button>
  </form>
  <h2 id="gifts">Gifts</h2>
  <ul aria-labelledby="gifts">${items.join('')}</ul>`;
  return layout('Points', member, problem, main);
}
