// Kept for this tab alone, so that two people at one computer are not taken for one, and Undo goes back through what
// this tab showed, whatever another has saved since. It outlasts a reload and a change of name.
export const remembered = (name) => JSON.parse(sessionStorage.getItem(name));
export const remember = (name, value) => sessionStorage.setItem(name, JSON.stringify(value));

const people = () => remembered("people") ?? {};

/** Return the sentences that a person has saved in this tab, oldest first, and their unsaved draft. */
export const memoryOf = (person) => people()[person] ?? { trail: [], draft: null };

export function memorise(person, changes) {
  remember("people", { ...people(), [person]: { ...memoryOf(person), ...changes } });
}

export const hasUnsavedWork = () => Object.values(people()).some(({ draft }) => draft);
