// The puzzle of a day. Each of the solver's moves is the only one that wins.
import { get } from "../api.js";
import { pieceImage } from "../board/board.js";
import { Stage } from "../board/stage.js";
import { button, capitalised, h, put, redraw, setTitle, shortcuts } from "../dom.js";
import { icon } from "../icons.js";
import { recall, remember } from "../memory.js";
import { MoveList } from "../move-list.js";
import { linkRules, variantNamed } from "../site.js";

const VARIANTS = ["international", "english"];
const PAUSE_MS = 450;
const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
const isoDate = (day) =>
  new Date(day - day.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

export async function open(main, query) {
  setTitle("Daily puzzle");
  const date = query.get("date") ?? isoDate(new Date());
  const wanted = new URLSearchParams({ variant: query.get("variant") ?? VARIANTS[0], date });
  const puzzle = await get(`puzzle?${wanted}`);
  new PuzzlePage(main, variantNamed(puzzle.variant), puzzle.steps, date);
}

class PuzzlePage {
  #nodes;
  #reached = 0;
  #place = 0;
  #list = new MoveList((node) => this.#review(this.#nodes.indexOf(node)));
  #status = h("div.status", { "aria-live": "polite" });

  constructor(main, variant, steps, date) {
    this.variant = variant;
    this.key = `${variant.name} ${date}`;
    this.#nodes = steps.map((step) => ({ ...step, children: [] }));
    const { turn } = steps[0].position;
    this.stage = new Stage(variant, {
      flipped: turn === "black",
      onMove: (move) => this.#try(move),
    });
    shortcuts({
      h: () => this.#solved || this.#hint(),
      ArrowLeft: () => this.#review(this.#place - 1),
      ArrowRight: () => this.#review(this.#place + 1),
    });
    linkRules(variant);

    const day = new Date(`${date}T12:00`);
    const address = (name, days) =>
      `/puzzle?variant=${name}&date=${isoDate(new Date(+day + days * 86_400_000))}`;
    const dayLink = (name, label, days) =>
      h(
        "a.button.plain",
        { href: address(variant.name, days), "aria-label": label, title: label },
        icon(name),
      );
    this.another = address(variant.name, -1);
    main.className = "arena puzzle";
    put(
      main,
      this.stage.element,
      h(
        "section.panel.card",
        {},
        h("div.heading", {}, h("h1", {}, "Daily puzzle")),
        h(
          "div.tabs",
          {},
          VARIANTS.map((name) =>
            h(
              "a",
              { href: address(name, 0), "aria-current": name === variant.name && "page" },
              variantNamed(name).title,
            ),
          ),
        ),
        h(
          "div.days",
          {},
          dayLink("previous", "Day before", -1),
          h(
            "span",
            {},
            day.toLocaleDateString("en-GB", { dateStyle: "long" }),
            recall("solved", []).includes(this.key) && h("small", {}, "Solved"),
          ),
          dayLink("next", "Day after", 1),
        ),
        this.#status,
        this.#list.element,
      ),
    );
    this.#show(0);
    this.#tell("", `${capitalised(turn)} to play and win`, "Find the shot.");
  }

  get #solved() {
    return this.#reached === this.#nodes.length - 1;
  }

  #show(place, { animate = false, locked = "" } = {}) {
    const { position, move } = this.#nodes[(this.#place = place)];
    const moves = this.#nodes.slice(1, place + 1).map((node) => node.move.text);
    const line = { variant: this.variant.name, fen: this.#nodes[0].position.fen, moves };
    this.#list.draw(this.variant, this.#nodes[0]);
    this.#list.mark(this.#nodes[place]);
    this.stage.setArrows([]);
    this.stage.tray.say("");
    return this.stage.show(
      { position, move, line, locked: this.#solved ? "The puzzle is over" : locked },
      animate,
    );
  }

  #review(place) {
    if (this.#solved && this.#nodes[place])
      this.#show(place, { animate: place === this.#place + 1 });
  }

  /** Play the next move of the solution. */
  #advance(locked) {
    const [parent, node] = this.#nodes.slice(this.#reached);
    parent.children.push(Object.assign(node, { parent }));
    this.#reached += 1;
    return this.#show(this.#reached, { animate: true, locked });
  }

  async #try(move) {
    this.busy = true;
    if (move.text !== this.#nodes[this.#reached + 1].move.text) {
      this.#tell("wrong", `${move.text} is not the move`, "Try something else.");
      await pause().then(pause);
      this.#show(this.#reached);
    } else {
      await this.#advance("Wait for the reply");
      if (!this.#solved) {
        this.#tell("right", `${move.text} is right`, "Keep going.");
        await pause();
        this.#advance();
      } else {
        remember("solved", [...new Set([...recall("solved", []), this.key])]);
        this.#tell("right", "Solved!", "That wins.");
      }
    }
    this.busy = false;
  }

  #hint() {
    if (this.busy) return;
    const { move } = this.#nodes[this.#reached + 1];
    const again = this.hinted === this.#reached;
    this.hinted = this.#reached;
    this.stage.tray.say(
      again ? `Play ${move.text}` : `Look at the piece on ${this.variant.names[move.origin - 1]}`,
    );
    this.stage.setArrows(again ? [{ move, kind: "best" }] : []);
  }

  async #reveal() {
    if (this.busy) return;
    this.busy = true;
    while (!this.#solved) await this.#advance("The solution is being shown").then(pause);
    this.#tell("", "That is the solution", "Click a move to see it again.");
  }

  #tell(kind, headline, advice) {
    const { turn, fen } = this.#nodes[0].position;
    const query = new URLSearchParams({ variant: this.variant.name, fen });
    redraw(
      this.#status,
      h(
        "div.feedback",
        { class: kind },
        h("img", { src: pieceImage(turn[0].toUpperCase()), alt: "" }),
        h("p", {}, h("b", {}, headline), h("small", {}, advice)),
      ),
      h(
        "div.buttons",
        {},
        this.#solved
          ? [
              h("a.button.primary", { href: this.another }, "Another puzzle"),
              h("a.button", { href: `/analysis?${query}` }, "Analyse"),
            ]
          : [button("Hint", () => this.#hint()), button("Show the solution", () => this.#reveal())],
      ),
    );
  }
}
