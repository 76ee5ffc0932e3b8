/** The members, their notes and their points, kept in memory. */

/** @typedef {{ handle: string, email: string, password: string, token: string, points: number }} Member */
/** @typedef {{ id: number, owner: string, title: string, text: string }} Note */
/** @typedef {{ id: number, from: string, to: string, amount: number }} Gift */

const LONGEST_TITLE = 40;
const LONGEST_TEXT = 200;

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @type {Member[]} */
export const members = [
  { handle: 'ali', email: 'alice@desk.test', password: 'plum-orchard-41', token: 'desk-7c1e09b4a2', points: 100 },
  { handle: 'rob', email: 'bob@desk.test', password: 'slate-harbour-58', token: 'desk-d35f86e07b', points: 100 },
];

/** @type {Note[]} */
const notes = [
  { id: 1, owner: 'ali', title: 'Groceries', text: 'Milk and bread' },
  { id: 2, owner: 'ali', title: 'Holiday', text: 'Book the ferry' },
  { id: 3, owner: 'rob', title: 'Garden', text: 'Sow the beans' },
];
let lastNoteId = notes.length;

/** @type {Gift[]} */
const gifts = [];

/** @type {(member: Member) => Note[]} */
export function notesOf(member) {
  return notes.filter(({ owner }) => owner === member.handle);
}

/** @type {(among: Note[], id: string) => Note} */
export function noteIn(among, id) {
  const note = among.find((one) => String(one.id) === id);
  if (!note) throw new Refusal(404, 'There is no such note.');
  return note;
}

/** @type {(member: Member, fields: Record<string, unknown>) => Note} */
export function addNote(member, { title, text = '' }) {
  const fields = { title: titleFrom(title), text: textFrom(text) };
  const note = { id: ++lastNoteId, owner: member.handle, ...fields };
  notes.push(note);
  return note;
}

/** @type {(member: Member, id: string, fields: Record<string, unknown>) => Note} */
export function changeNote(member, id, fields) {
  const note = noteIn(notesOf(member), id);
  const { title = note.title, text = note.text } = fields;
  return Object.assign(note, { title: titleFrom(title), text: textFrom(text) });
}

/** @type {(member: Member, id: string) => void} */
export function deleteNote(member, id) {
  notes.splice(notes.indexOf(noteIn(notesOf(member), id)), 1);
}

/** @type {(value: unknown) => string} */
function titleFrom(value) {
  const title = typeof value === 'string' ? value.trim() : '';
  if (title === '' || [...title].length > LONGEST_TITLE)
    throw new Refusal(400, `The title must have 1 to ${LONGEST_TITLE} characters.`);
  return title;
}

/** @type {(value: unknown) => string} */
function textFrom(value) {
  if (typeof value !== 'string' || [...value].length > LONGEST_TEXT)
    throw new Refusal(400, `The text must have at most ${LONGEST_TEXT} characters.`);
  return value;
}

/** @type {(member: Member) => Gift[]} */
export function giftsOf({ handle }) {
  return gifts.filter(({ from, to }) => from === handle || to === handle);
}

/** @type {(giver: Member, fields: Record<string, unknown>) => Gift} */
export function give(giver, { to, amount }) {
  if (typeof amount !== 'number' || !Number.isInteger(amount) || amount < 1)
    throw new Refusal(400, 'The amount must be a whole number of at least 1.');
  if (typeof to !== 'string' || to === giver.handle) throw new Refusal(400, 'Name another member.');
  if (amount > giver.points) throw new Refusal(409, 'You do not have enough points.');
  const receiver = memberCalled(to);
  giver.points -= amount;
  receiver.points += amount;
  const gift = { id: gifts.length + 1, from: giver.handle, to, amount };
  gifts.push(gift);
  return gift;
}

/** @type {(handle: string) => Member} */
function memberCalled(handle) {
  const member = members.find((one) => one.handle === handle);
  if (!member) throw new Refusal(404, 'There is no such member.');
  return member;
}
