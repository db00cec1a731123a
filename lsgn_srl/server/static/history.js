// The list of a person's corrections, from which each can be undone and all can be downloaded.

import * as corrections from "./corrections.js";
import { button, byId, element, named, plural, saveFile, separated } from "./dom.js";
import { titleOf } from "./parts.js";

function drawStep(step, refresh) {
  const [{ id, text, predicate, removed, cells }] = step.changes;
  const changed = Object.entries(cells ?? {}).map(([name, cell]) => [
    `${titleOf(name)} `,
    named(cell),
  ]);
  const stepBack = () => {
    corrections.undo(step);
    byId("correction-count").focus();
    refresh();
  };
  return element(
    "li",
    "",
    element("b", "", named(predicate)),
    removed ? " is no event" : [" has ", separated(changed, ", ")],
    element("span", "note", " in ", named(text), " (", named(id), ") "),
    button("Undo", stepBack, "quiet"),
  );
}

export function drawHistory(refresh) {
  const [steps, earlier] = [corrections.steps(), corrections.earlierFile()];
  const isAnyUnsaved = steps.some(corrections.isUnsaved);
  byId("corrections").hidden = !steps.length && !earlier;
  byId("save-corrections").hidden = !steps.length;
  byId("save-earlier").hidden = !earlier;
  byId("correction-count").textContent =
    plural(steps.length, "correction") +
    (isAnyUnsaved ? ", which the browser could not all keep" : "");
  byId("correction-count").className = isAnyUnsaved ? "error" : "";
  byId("correction-list").replaceChildren(
    ...steps.toReversed().map((step) => drawStep(step, refresh)),
  );
}

export function connectHistory(refresh) {
  const saving = (name, text) => () => saveFile(name, "application/x-ndjson", text());
  byId("save-corrections").addEventListener(
    "click",
    saving("corrections.jsonl", corrections.asFile),
  );
  byId("save-earlier").addEventListener(
    "click",
    saving("earlier-corrections.jsonl", corrections.earlierFile),
  );
  byId("forget-corrections").addEventListener("click", () => {
    if (!confirm("Forget all corrections?")) return;
    corrections.forget();
    refresh();
  });
  corrections.onChangeElsewhere(refresh);
}
