// The explorer: a search box, the filters in force, facets, and one view of the events that pass.

import { drawActor } from "./actor.js";
import { totalOf } from "./counts.js";
import { button, element, keyed, plural, withAttributes } from "./dom.js";
import { drawFacets } from "./facets.js";
import { drawProposals } from "./names.js";
import { link } from "./parts.js";
import { ranking } from "./ranking.js";
import { drawComparison, drawTime } from "./rates.js";
import { searchBox } from "./search.js";
import { drawSentences } from "./sentences.js";
import { State } from "./state.js";
import { drawSources, drawSummary } from "./summary.js";

const DEFAULTS = {
  parts: ["who", "action", "whom", "what"],
  groups: [],
  about: [],
  aliases: [],
  proposals: [],
  related: new Map(),
  moreViews: [],
  actorView: "actor",
};

const drawEvents = (scene) =>
  ranking(scene, "events", scene.state, scene.rows, scene.parts, scene.top ?? 25);

function viewsOf(scene) {
  const views = [
    ["events", ["Counts", drawEvents]],
    ["sentences", ["Sentences", drawSentences]],
    scene.state.chosen("actor").length === 1 && ["actor", ["Actor", drawActor]],
    scene.time && ["time", ["Over time", drawTime]],
    scene.groups.length && ["compare", ["Compare", drawComparison]],
    scene.proposals.length && ["names", ["Names", drawProposals]],
    ...scene.moreViews,
  ];
  return new Map(views.filter(Boolean));
}

function drawView(scene) {
  const views = viewsOf(scene);
  const view = views.has(scene.state.view) ? scene.state.view : "events";
  const tabs = Array.from(views, ([name, [title]]) => {
    const tab = keyed(link(scene.state.with({ view: name }), "", title), `view ${name}`);
    return withAttributes(tab, { "aria-current": name === view ? "page" : null });
  });
  const [, draw] = views.get(view);
  const nav = withAttributes(element("nav", "tabs", tabs), { "aria-label": "Views" });
  return [nav, draw(scene), drawSources(scene)];
}

// A control that is gone after a redraw leaves the focus to its list. A link leads to the view.
function keysAround(node) {
  const keys = [];
  for (let own = node; own; own = own.matches("a") ? null : own.parentElement) {
    if (own.dataset.key) keys.push(own.dataset.key);
  }
  return keys;
}

export class Explorer {
  // `settings` has the `opening` state, the `tables` for its commands, and what else `scene` lacks.
  constructor(root, settings) {
    this.settings = { ...DEFAULTS, ...settings };
    this.limits = new Map();
    this.top = element("div");
    this.status = withAttributes(element("p", "unseen"), { role: "status" });
    this.facets = element("div", "facets");
    this.view = withAttributes(element("div", "view"), { id: "view", tabindex: -1 });
    const filters = element("details", "filters", element("summary", "", "Filters"), this.facets);
    const wide = matchMedia("(min-width: 50em)");
    filters.open = wide.matches;
    wide.addEventListener("change", () => {
      filters.open = wide.matches;
    });
    const skip = button("Skip to the results", () => this.view.focus(), "skip");
    const layout = element("div", "layout", filters, this.view);
    root.replaceChildren(
      searchBox(() => this.scene),
      this.top,
      this.status,
      skip,
      layout,
    );
    this.root = root;
    addEventListener("hashchange", () => {
      this.limits.delete("sentences");
      this.draw();
    });
  }

  show(table) {
    this.settings.table = table;
    this.draw();
  }

  draw() {
    const { table, opening } = this.settings;
    if (!table) return;
    const state = State.read(location.hash, table.columns, opening);
    table.useAliases(state.aliases);
    const rowsBut = table.select(state.conditions);
    const scene = { totals: table, ...this.settings, state, rowsBut, rows: rowsBut() };
    scene.go = (next) => {
      location.hash = next.hash;
    };
    scene.redraw = () => this.draw();
    scene.limits = this.limits;
    this.scene = scene;
    const focused = this.root.contains(document.activeElement) ? document.activeElement : null;
    const [keys, place] = [keysAround(focused), scrollY];
    this.top.replaceChildren(element("div", "", drawSummary(scene)));
    this.facets.replaceChildren(element("div", "", drawFacets(scene)));
    this.view.replaceChildren(element("div", "", drawView(scene)));
    this.status.textContent = plural(totalOf(table.weigh(scene.rows)), "event");
    if (focused && !focused.isConnected) this.focus(keys, place);
  }

  focus(keys, place) {
    const nodes = [...this.root.querySelectorAll("[data-key]")];
    const same = keys.map((key) => nodes.find((node) => node.dataset.key === key)).find(Boolean);
    if (same) {
      if (same.tabIndex < 0) same.setAttribute("tabindex", -1);
      same.focus({ preventScroll: true });
      scrollTo(scrollX, place);
      return;
    }
    this.view.focus();
    if (this.view.getBoundingClientRect().top < 0) this.view.scrollIntoView();
  }
}
