// Sending a file to the server, and saying in plain words what went wrong.

const REFUSALS = {
  401: "This server needs its token. Enter it above, and try again.",
  503: "The server is busy. Try again in a moment.",
};
const UNREACHABLE = "The server cannot be reached. Is it still running?";

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

// The server's messages name flags and variables, which a person at the page cannot set.
export function inPlainWords(message) {
  return message
    .replace(
      /sentence (\d+): more than \d+ tokens.*/,
      (_, index) => `sentence ${Number(index) + 1} is too long to label, and was skipped.`,
    )
    .replace(/; set LSGN_SRL_\w+ to allow more/, ", which is too much for this server.")
    .replace(/ for --text-column(.*)/, "$1. Name the right one above, and open the file again.")
    .replace(/, or name its encoding with --encoding/, "")
    .replace(/; use --model multilingual/, ", so its events cannot be trusted.")
    .replace(/^text(:\d+)?: /, "Your text: ");
}

async function* linesOf(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines;
  }
}

async function refusalOf(reply) {
  if (reply.status !== 413) return REFUSALS[reply.status] ?? "The server could not do this.";
  const bytes = Number((await reply.json()).error.match(/\d+/));
  const limit = bytes < 1e6 ? `${bytes / 1e3} kB` : `${Number((bytes / 1e6).toFixed(1))} MB`;
  return `This is more than the ${limit} that the server takes at once. Send it in smaller parts.`;
}

// Yields the server's messages about one file as they come.
export async function* review(name, body, { column, token, signal }) {
  try {
    const headers = token ? { Authorization: `Bearer ${token}` } : {};
    const route = `review?${new URLSearchParams({ name, column })}`;
    const reply = await fetch(route, { method: "POST", body, headers, signal });
    if (!reply.ok) throw new Refusal(await refusalOf(reply), reply.status);
    for await (const line of linesOf(reply)) {
      const message = JSON.parse(line);
      yield message;
      if (message.done) return;
    }
  } catch (error) {
    if (error instanceof Refusal || signal.aborted) throw error;
  }
  throw new Refusal(UNREACHABLE);
}
