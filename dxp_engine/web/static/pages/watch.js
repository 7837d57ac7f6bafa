// Live boards and standings of the matches and tournaments that the server watches.
import { get } from "../api.js";
import { diagram, pieceImage } from "../board/board.js";
import { clockText } from "../clock.js";
import { h, put, sentence, setTitle } from "../dom.js";
import { variantNamed } from "../site.js";

const POLL_MS = 500;
const COLUMNS = ["#", "Engine", "Games", "Points", "Won", "Drawn", "Lost"];

export async function open(main) {
  setTitle("Watch");
  const problem = h("p.warning", { role: "alert" });
  const { events } = await get("watch");
  const views = events.map(() => new EventView());
  main.className = views.length ? "watch" : "narrow";
  put(main, problem, views.length ? views.map((view) => view.element) : nothingToWatch());
  const update = (latest) => views.forEach((view, i) => latest[i] && view.update(latest[i]));
  update(events);
  while (views.length) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (document.hidden) continue;
    try {
      update((await get("watch")).events);
      problem.textContent = "";
    } catch (error) {
      problem.textContent = sentence(error.message);
    }
  }
}

function nothingToWatch() {
  return h(
    "section.card.empty",
    {},
    h("h1", {}, "No match to watch"),
    h(
      "p",
      {},
      "Give the server the folder of a match or a tournament, and its boards and standings appear here as it runs.",
    ),
    h("code", {}, "dxp-engine web --watch FOLDER"),
  );
}

class EventView {
  #summary = h("div.card.summary");
  #boards = h("div.gallery");
  element = h("section.event", {}, this.#summary, this.#boards);
  #drawn = new WeakMap();

  update(event) {
    const { boards = [], ...rest } = event;
    this.#fill(this.#summary, rest, summary);
    while (this.#boards.children.length > boards.length) this.#boards.lastChild.remove();
    boards.forEach((board, i) => {
      const card = this.#boards.children[i] ?? this.#boards.appendChild(h("div.card.live"));
      this.#fill(card, board, () => liveBoard(variantNamed(event.variant), board));
    });
  }

  /** Draw only what has changed. */
  #fill(element, data, draw) {
    const text = JSON.stringify(data);
    if (this.#drawn.get(element) !== text) put(element, draw(data));
    this.#drawn.set(element, text);
  }
}

function summary({ event, problem, variant, running, played, total, summary: line, standings }) {
  if (problem) return [h("h1", {}, event), h("p", {}, sentence(problem))];
  const state = running ? "Live" : played === total ? "Finished" : "Not running";
  return [
    h("h1", {}, event, h("span.badge", { class: running && "on" }, state)),
    h(
      "small",
      {},
      `${variantNamed(variant).title} · ${played}${total ? ` of ${total}` : ""} games played`,
    ),
    Boolean(total) && h("progress", { value: played, max: total, "aria-label": "Games played" }),
    h("p", {}, line),
    h(
      "table",
      { "aria-label": "Standings" },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          COLUMNS.map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      h(
        "tbody",
        {},
        standings.map((row) =>
          h(
            "tr",
            {},
            row.map((cell) => h("td", {}, cell)),
          ),
        ),
      ),
    ),
  ];
}

function liveBoard(variant, board) {
  const player = (side) =>
    h(
      "p.seat",
      { class: board.turn === side && "to-move" },
      h("img", { src: pieceImage(side[0]), alt: side }),
      h("bdi", {}, board[side]),
      board.clocks && h("time", {}, clockText(board.clocks[side])),
    );
  const last = (board.last?.ends ?? []).filter((square) => variant.cells[square - 1]);
  const facts = [`Round ${board.round}`, `ply ${board.plies}`, board.last?.text, board.score?.text];
  return [
    player("black"),
    diagram(variant, board, { last }),
    player("white"),
    h("small", {}, facts.filter(Boolean).join(" · ")),
  ];
}
