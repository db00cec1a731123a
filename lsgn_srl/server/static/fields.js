// The cells that a person can correct, each with what it means in plain words.

export const PLAIN = {
  who: "Who",
  action: "Action",
  whom: "Whom",
  what: "What",
  according_to: "Source",
};

// PropBank explains a numbered role for each sense of a verb. These stand in where it does not.
const NUMBERED = {
  ARG0: "The one who does it",
  ARG1: "The thing that it is done to",
  ARG2: "A third participant",
  ARG3: "A fourth participant",
  ARG4: "A fifth participant",
};
const CIRCUMSTANCES = {
  time: "When",
  location: "Where",
  manner: "How",
  cause: "Because of what",
  purpose: "To what end",
};

export const isNumbered = (role) => role in NUMBERED;

// The roles that an event can have, as pairs of a column and its meaning.
export function rolesOf({ row, meanings }) {
  const isKnown = Object.values(meanings).some(Boolean);
  const numbered = Object.entries(NUMBERED)
    .filter(([role]) => !isKnown || meanings[role] || row[role])
    .map(([role, usual]) => [role, meanings[role] ?? usual]);
  return [...numbered, ...Object.entries(CIRCUMSTANCES)];
}
