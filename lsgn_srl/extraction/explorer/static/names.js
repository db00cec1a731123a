// What a filter on a name misses, and the spellings that seem to be one actor.

import { totalOf } from "./counts.js";
import { button, element, figure, keyed, named, note, plural, separated } from "./dom.js";
import { limited, link, number } from "./parts.js";
import { kindOf } from "./state.js";
import { fold } from "./values.js";

const PRONOUNS = ["she", "he"];
const MOST_SPELLINGS = 5;

function countOf({ table }, state) {
  return totalOf(table.weigh(table.select(state.conditions)()));
}

function otherSpellings(scene, { column, values }) {
  const { table, state } = scene;
  const wanted = new Set(values.map(fold));
  const isLeftOut = (name) => !wanted.has(fold(name)) && table.values("who").numberOf(name) >= 0;
  const related = new Set(values.flatMap((value) => scene.related.get(fold(value)) ?? []));
  const links = [...related]
    .filter(isLeftOut)
    .slice(0, MOST_SPELLINGS)
    .flatMap((name) => {
      const own = state.choosing(column, [name]);
      const count = countOf(scene, own);
      return count ? [[named(name), " (", number(own, count, name), ")"]] : [];
    });
  if (!links.length) return null;
  const join = link(state.with({ view: "names" }), "", "See which can be joined.");
  const text = ["This leaves out events with ", separated(links, ", "), ". "];
  return element("p", "note spellings", text, scene.proposals.length > 0 && join);
}

// A pronoun that the model could not name may be this person too.
function unnamedPronouns(scene, { column, values }) {
  const { table, state, rows } = scene;
  const isPerson = (party) => (row) =>
    table.cell(`${party}_kind`, row) === "person" &&
    fold(table.cell(party, row)) === fold(values[0]);
  if (values.length > 1 || scene.sampledAbove) return null;
  if (!rows.some(isPerson("who")) && !rows.some(isPerson("whom"))) return null;
  const documents = [...new Set(Array.from(rows, (row) => table.cell("id", row) ?? ""))];
  const links = PRONOUNS.flatMap((pronoun) => {
    const own = state.choosing(column, [pronoun]).choosing("id", documents);
    const count = countOf(scene, own);
    const text = `${plural(count, "event")} with an unnamed “${pronoun}”`;
    return count ? [number(own, count, pronoun, text)] : [];
  });
  const text = ["The same documents have ", separated(links, " and "), "."];
  return links.length > 0 && element("p", "note pronouns", text);
}

export function drawMissed(scene) {
  const isOnActors = ({ column, operator }) => operator === "=" && kindOf(column) === "actors";
  const filters = scene.state.filters.filter(isOnActors);
  return filters.map((filter) => [otherSpellings(scene, filter), unnamedPronouns(scene, filter)]);
}

// Each proposal is a spelling, the name that it would get, and its count.
export function drawProposals(scene) {
  const { state, go } = scene;
  const accepted = new Set(state.aliases.map(([alias]) => fold(alias)));
  const isOpen = (group) => group.some(([alias]) => !accepted.has(fold(alias)));
  const groups = [...Map.groupBy(scene.proposals, ([, name]) => name).values()];
  const accept = (text, chosen) => {
    const pairs = chosen.flat().map(([alias, name]) => [alias, name]);
    return keyed(
      button(text, () => go(state.grouping("actors", pairs))),
      `join ${pairs[0][1]}`,
    );
  };
  const { limit, more } = limited(scene, "names", 25);
  const items = groups.slice(0, limit).map((group) => {
    const spellings = group.map(([alias, , count]) => [named(alias), ` (${figure(count)})`]);
    const action = isOpen(group) ? accept("Join", [group]) : element("span", "note", "Joined");
    const item = element("li", "controls", action, element("span", "", separated(spellings, ", ")));
    return keyed(item, `names ${group[0][1]}`);
  });
  const open = groups.filter(isOpen);
  const all = open.length > 1 && keyed(accept(`Join all ${figure(open.length)}`, open), "join all");
  const content = [
    note("These spellings seem to be one actor. A name that two actors could have stays apart."),
    element("p", "", all),
    element("ul", "proposals", items),
    more(groups.length),
  ];
  return keyed(element("div", "", content), "list names");
}
