// The files of a drop, those in its folders too.

const HIDDEN = /^(\.|~\$|__MACOSX)/;
const promised = (call) => new Promise(call);

async function* within(entry) {
  if (entry.isFile) {
    const name = entry.fullPath.slice(1);
    yield await promised(entry.file.bind(entry)).then(
      (body) => ({ name, body }),
      () => ({ name }),
    );
    return;
  }
  const reader = entry.createReader();
  const next = () => promised(reader.readEntries.bind(reader));
  for (let batch = await next(); batch.length; batch = await next()) {
    for (const inner of batch.filter(({ name }) => !HIDDEN.test(name))) yield* within(inner);
  }
}

// Each has a `name`, and a `body` unless it cannot be read.
export async function droppedFiles(transfer) {
  // The browser lets go of the items as soon as this function waits.
  const items = [...transfer.items]
    .filter(({ kind }) => kind === "file")
    .map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const found = [];
  for (const [entry, body] of items) {
    if (!entry?.isDirectory) found.push({ name: body.name, body });
    else
      found.push(
        ...(await Array.fromAsync(within(entry))).sort((one, two) =>
          one.name.localeCompare(two.name),
        ),
      );
  }
  return found;
}
