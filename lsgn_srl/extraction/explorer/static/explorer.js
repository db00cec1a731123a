// The explorer: a search box, the filters in force, facets, and one view of the events that pass.

import { drawActor } from "./actor.js";
import { button, element, figure, keyed, named, plural, saveCsv, withAttributes } from "./dom.js";
import { drawFacets } from "./facets.js";
import { link, number, ranking, titleOf } from "./parts.js";
import { drawComparison, drawTime } from "./rates.js";
import { searchBox } from "./search.js";
import { drawSentences, orderedRows } from "./sentences.js";
import { findCommand, State } from "./state.js";
import { fold, IS_ACTION } from "./table.js";

export const ACTIONS_THAT_HAPPENED = { filters: [{ column: "stance", operator: "=", values: ["happened"] }], actionsOnly: true };
const WORDS = { "=": ":", "!=": " is not", "~": " has" };

const drawEvents = (scene) => ranking(scene, "events", scene.state, scene.rows, scene.parts, scene.top ?? 25);

function viewsOf(scene) {
  return new Map([
    ["events", ["Counts", drawEvents]],
    ["sentences", ["Sentences", drawSentences]],
    scene.state.chosen("actor").length === 1 && ["actor", ["Actor", drawActor]],
    scene.time && ["time", ["Over time", drawTime]],
    scene.groups.length && ["compare", ["Compare", drawComparison]],
    ...(scene.moreViews ?? []),
  ].filter(Boolean));
}

function chips({ state, go }) {
  const chip = (key, content, without) => withAttributes(keyed(button([content, " ×"], () => go(without), "chip"), `chip ${key}`), { title: "Remove" });
  const spelled = (values) => values.map((value, at) => [at ? " or " : "", named(value)]);
  const groups = Map.groupBy(state.aliases, ([, name]) => name);
  return [
    state.filters.map((filter, at) => chip(at, [`${titleOf(filter.column)}${WORDS[filter.operator]} `, spelled(filter.values)],
      state.with({ filters: state.filters.toSpliced(at, 1) }))),
    state.actionsOnly && chip("actions", "Actions only", state.with({ actionsOnly: false })),
    [...groups].map(([name, pairs]) => chip(`group ${name}`, [named(name), " groups ", spelled(pairs.map(([alias]) => alias))],
      state.with({ aliases: state.aliases.filter((pair) => !pairs.includes(pair)) }))),
  ];
}

function scope({ state, go }) {
  const isEverything = !state.actionsOnly && !state.chosen("stance").length;
  const box = keyed(withAttributes(element("input"), { type: "checkbox", role: "switch" }), "everything");
  box.checked = isEverything;
  box.addEventListener("change", () => go(state.choosing("stance", isEverything ? ["happened"] : []).with({ actionsOnly: isEverything })));
  return element("label", "", box, " Show everything, not only actions that happened");
}

// Those that the events came with, renamed as the reader has since, and the reader's own.
function allAliases({ aliases = [], state }) {
  const own = new Map(state.aliases.map(([alias, name]) => [fold(alias), name]));
  const earlier = new Set(aliases.map(([alias]) => fold(alias)));
  return [
    ...aliases.map(([alias, name]) => [alias, own.get(fold(name)) ?? name]),
    ...state.aliases.filter(([alias]) => !earlier.has(fold(alias))),
  ];
}

function saveRows(scene) {
  const { table } = scene;
  const names = [...table.columns.keys()].filter((name) => name !== IS_ACTION);
  const lines = Array.from(orderedRows(scene), (row) =>
    [...names.map((name) => table.cell(name, row)), ...(scene.sampledAbove ? [table.weights[row]] : [])]);
  saveCsv("events.csv", [scene.sampledAbove ? [...names, "events"] : names, ...lines]);
}

function summary(scene) {
  const { table, state } = scene;
  const [count, aliases] = [table.weigh(scene.rows), allAliases(scene)];
  const found = element("b", "", number(state, count, "all on show"), ` of ${plural(table.total, "event")}`);
  return [
    element("p", "controls", withAttributes(found, { id: "found" }),
      withAttributes(keyed(button("Download CSV", () => saveRows(scene)), "download"), { id: "download" }),
      aliases.length > 0 && keyed(button("Download aliases.csv", () => saveCsv("aliases.csv", [["alias", "name"], ...aliases])), "aliases")),
    withAttributes(element("code", "", findCommand(scene.command, state, aliases.length)), { id: "command" }),
    (state.unread ?? []).map((text) => element("p", "error", `The filter ${text} cannot be applied here, and is left out.`)),
    scene.sampledAbove && element("p", "note", `There are more than ${figure(scene.sampledAbove)} events, so counts are exact and sentences are sampled.`),
  ];
}

export class Explorer {
  // `settings` has `opening`, the first state, `command`, and what else `scene` lacks.
  constructor(root, settings) {
    this.settings = { parts: ["who", "action", "whom"], groups: [], about: [], actorView: "actor", ...settings };
    this.limits = new Map();
    this.top = element("div");
    this.status = withAttributes(element("p", "unseen"), { role: "status" });
    this.facets = element("div", "facets");
    this.view = withAttributes(element("div", "view"), { id: "view", tabindex: -1 });
    const filters = element("details", "filters", element("summary", "", "Filters"), this.facets);
    const wide = matchMedia("(min-width: 50em)");
    filters.open = wide.matches;
    wide.addEventListener("change", () => { filters.open = wide.matches; });
    const skip = button("Skip to the results", () => this.view.focus(), "skip");
    root.replaceChildren(searchBox(() => this.scene), this.top, this.status, skip, element("div", "layout", filters, this.view));
    this.root = root;
    addEventListener("hashchange", () => {
      this.limits.delete("sentences");
      this.draw();
    });
  }

  show(table, settings = {}) {
    Object.assign(this.settings, settings, { table });
    this.draw();
  }

  draw() {
    const { table, opening } = this.settings;
    if (!table) return;
    const state = State.read(location.hash, table.columns, opening);
    table.useAliases(state.aliases);
    const rowsBut = table.select(state.conditions);
    const go = (next) => { location.hash = next.hash; };
    const scene = { ...this.settings, state, rowsBut, rows: rowsBut(), go, limits: this.limits, redraw: () => this.draw() };
    const views = viewsOf(scene);
    const view = views.has(state.view) ? state.view : "events";
    const tabs = [...views].map(([name, [title]]) =>
      withAttributes(keyed(link(state.with({ view: name }), "", title), `view ${name}`), { "aria-current": name === view ? "page" : null }));
    const focused = this.root.contains(document.activeElement) ? document.activeElement : null;
    this.scene = scene;
    this.top.replaceChildren(element("div", "", element("p", "controls", scope(scene), chips(scene)), summary(scene)));
    this.facets.replaceChildren(element("div", "", drawFacets(scene)));
    this.view.replaceChildren(element("div", "", withAttributes(element("nav", "tabs", tabs), { "aria-label": "Views" }), views.get(view)[1](scene)));
    this.status.textContent = `${plural(table.weigh(scene.rows), "event")}`;
    if (focused && !focused.isConnected) this.focus(focused.dataset.key);
  }

  focus(key) {
    const same = key && [...this.root.querySelectorAll("[data-key]")].find((node) => node.dataset.key === key);
    (same || this.view).focus({ preventScroll: Boolean(same) });
    if (!same && this.view.getBoundingClientRect().top < 0) this.view.scrollIntoView();
  }
}
