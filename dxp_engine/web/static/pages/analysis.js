// The analysis board. Its tree is kept for the life of the tab, so a reload loses nothing.
import { request } from "../api.js";
import { Stage } from "../board/stage.js";
import { button, h, put, setTitle, shortcuts } from "../dom.js";
import { recall, remember } from "../memory.js";
import { MoveList, stepper } from "../move-list.js";
import { linkRules, variantNamed, variantSelect } from "../site.js";
import { editPosition } from "./editor.js";
import { Evaluation } from "./evaluation.js";
import { Exchange } from "./exchange.js";
import { Tree } from "./tree.js";

const TAGS = ["Event", "Site", "Date", "Round", "Result"];

export async function open(main, query) {
  setTitle("Analysis");
  const saved = !query.size && recall("analysis", null, "sessionStorage");
  const tree = saved ? new Tree(saved.tree) : await treeFor(query);
  new AnalysisPage(main).load(tree, tree.nodes()[saved?.place ?? 0]);
  history.replaceState(null, "", location.pathname);
}

async function treeFor(query) {
  if (!query.has("game"))
    return Tree.from(query.get("variant") ?? "international", query.get("fen"));
  const body = await (await request(`games/${encodeURIComponent(query.get("game"))}/pdn`)).text();
  return new Tree(await (await request("import", { method: "POST", body })).json());
}

class AnalysisPage {
  #list = new MoveList((node) => this.#go(node));
  #exchange = new Exchange(this);
  #about = h("div.about");
  #variants = variantSelect(null, {
    "aria-label": "Variant",
    onchange: (event) => this.#setUp(event.target.value),
  });
  #playOn = h("a.button", {}, "Play from here");
  #promote = button("Promote line", () => {
    this.tree.promote(this.current);
    this.#redraw(this.current);
  });
  #delete = button("Delete move", () => {
    this.tree.remove(this.current);
    this.#redraw(this.current.parent);
  });
  #stage = new Stage(variantNamed(), {
    onMove: (move) => this.#play(move),
    onFlip: () => this.#turnBar(),
  });
  #evaluation = new Evaluation(this.#stage);

  constructor(main) {
    const sibling = (step) => () => {
      const row = this.current.parent?.children ?? [this.current];
      this.#go(row.at((row.indexOf(this.current) + step) % row.length));
    };
    shortcuts({ ArrowUp: sibling(-1), ArrowDown: sibling(1), Delete: () => this.#delete.click() });
    addEventListener("pagehide", () =>
      remember(
        "analysis",
        { tree: this.tree, place: this.tree.nodes().indexOf(this.current) },
        "sessionStorage",
      ),
    );
    this.#stage.element.append(this.#evaluation.bar);
    main.className = "arena analysis";
    put(
      main,
      this.#stage.element,
      h(
        "section.panel.card",
        {},
        this.#evaluation.element,
        this.#about,
        this.#list.element,
        stepper(
          () => this.current,
          (node) => this.#go(node),
        ),
        h(
          "div.toolbox",
          {},
          this.#variants,
          button("Set up position", () => this.#openEditor()),
          this.#promote,
          this.#delete,
          this.#playOn,
        ),
      ),
      this.#exchange.element,
    );
  }

  load(tree, node = tree.root) {
    const variant = variantNamed(tree.variant);
    if (tree.variant !== this.tree?.variant)
      this.#stage.setVariant(variant).then(() => this.#turnBar());
    this.tree = tree;
    this.#variants.value = variant.name;
    linkRules(variant);
    const known = (name) => (/[^\s?.*]/.test(tree.tags[name] ?? "") ? tree.tags[name] : "");
    const sides = variant.firstMover === "white" ? ["White", "Black"] : ["Black", "White"];
    const details = TAGS.map(known).filter(Boolean).join(" · ");
    put(
      this.#about,
      sides.some(known) && h("b", {}, sides.map((side) => known(side) || side).join(" – ")),
      details && h("small", {}, details),
    );
    this.#redraw(node);
  }

  #redraw(node) {
    this.#list.draw(variantNamed(this.tree.variant), this.tree.root, this.tree.firstNumber);
    this.#go(node);
  }

  #go(node) {
    const animate = Boolean(node.parent) && node.parent === this.current;
    const { position, move } = (this.current = node);
    const line = this.tree.line(node);
    this.#list.mark(node);
    this.#stage.tray.say("");
    this.#stage.show(
      { position, move, line, locked: position.moves.length ? "" : "The game is over" },
      animate,
    );
    this.#evaluation.follow(line, position);
    this.#exchange.showFen(position.fen);
    this.#playOn.href = `/?${new URLSearchParams({ variant: line.variant, fen: position.fen })}`;
    this.#delete.disabled = !node.parent;
    this.#promote.disabled = this.tree.onMainLine(node);
  }

  async #play(move) {
    const { tree } = this;
    try {
      const node = await tree.play(this.current, move);
      if (tree === this.tree) this.#redraw(node);
    } catch (error) {
      this.#go(this.current);
      this.#stage.tray.warn(error.message);
    }
  }

  #setUp(variant, fen) {
    return this.#exchange.attempt(async () => this.load(await Tree.from(variant, fen)));
  }

  async #openEditor() {
    const { variant, flipped } = this.#stage.board;
    const fen = await editPosition(variant, this.current.position, flipped);
    if (fen) this.#setUp(variant.name, fen);
  }

  #turnBar() {
    this.#evaluation.bar.classList.toggle("flipped", this.#stage.board.flipped);
  }
}
