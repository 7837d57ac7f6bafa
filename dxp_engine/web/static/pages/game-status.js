// The box that says where a game stands, and asks what must be asked: join, accept, resign.
import { request } from "../api.js";
import { button, capitalised, download, h, labelled, redraw } from "../dom.js";
import { recall } from "../memory.js";
import { site } from "../site.js";
import { Tree } from "./tree.js";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const OFFERS = { draw: "offers a draw", undo: "asks to take back a move" };

export class GameStatus {
  element = h("div.status", { "aria-live": "polite" });
  #state;
  #drawn = "";

  constructor(id, variant, send) {
    Object.assign(this, { id, variant, send });
  }

  update(state) {
    this.#state = state;
    const { outcome, players, yours, offer, notice, position } = state;
    const identity = JSON.stringify([outcome, players, yours, offer, notice, position.fen]);
    if (identity === this.#drawn) return; // Somebody may be typing a name here.
    this.#drawn = identity;
    redraw(this.element, notice && h("p.notice", {}, notice), this.#content());
  }

  resign() {
    const { yours, position } = this.#state;
    const question =
      yours.length > 1 ? `Resign for ${capitalised(position.turn)}?` : "Resign this game?";
    this.#confirm(question, "Yes, resign", "resign");
  }

  /** On one screen there is nobody else to send the offer to, so it is asked here. */
  draw() {
    if (this.#state.yours.length > 1)
      this.#confirm("Do you both agree to a draw?", "Yes, a draw", "draw");
    else this.send({ do: "draw" });
  }

  #confirm(question, answer, action) {
    const keep = button("Play on", () => {
      this.#drawn = "";
      this.update(this.#state);
    });
    redraw(
      this.element,
      h("p", {}, question),
      h(
        "div.buttons",
        {},
        button(answer, () => this.send({ do: action }), { class: "danger" }),
        keep,
      ),
    );
    keep.focus();
  }

  lost({ history, position }) {
    const nodes = history.map((step, ply) => ({
      position: step,
      move: step.move,
      parent: ply - 1,
    }));
    const tree = new Tree({ variant: this.variant.name, nodes });
    const query = new URLSearchParams({ variant: this.variant.name, fen: position.fen });
    redraw(
      this.element,
      h("p", {}, "The server no longer has this game."),
      h(
        "div.buttons",
        {},
        h("a.button.primary", { href: `/?${query}` }, "Play on from here"),
        button("PDN", async () => download("game.pdn", await tree.pdn())),
      ),
    );
  }

  #content() {
    const { outcome, players, yours, offer, position } = this.#state;
    if (outcome) return this.#result(outcome);
    if (Object.keys(players).length < 2) return yours.length ? this.#invitation() : this.#joining();
    if (offer && yours.length) return this.#offer(offer, yours.includes(offer.by));
    const own = yours.length === 1 && yours[0] === position.turn;
    const turn = own ? "Your turn" : `${capitalised(position.turn)} to move`;
    const compelled = yours.includes(position.turn) && position.moves[0].ways[0][0][0];
    return h(
      "p.turn",
      {},
      players[position.turn].skill ? "The engine is thinking…" : turn,
      compelled
        ? h("small", {}, "Capture is compulsory")
        : !yours.length && h("small", {}, "You are watching"),
    );
  }

  #result({ result, text }) {
    const save = async () =>
      download("game.pdn", await (await request(`games/${this.id}/pdn`)).text());
    return [
      h("p.result", {}, h("b", {}, result.replaceAll("1/2", "½")), text),
      h(
        "div.buttons",
        {},
        h("a.button.primary", { href: `/?variant=${this.variant.name}` }, "New game"),
        h("a.button", { href: `/analysis?game=${this.id}` }, "Analyse"),
        button("PDN", save, { "aria-label": "Download PDN" }),
      ),
    ];
  }

  #offer({ kind, by }, own) {
    const decline = button(own ? "Withdraw" : "Decline", () => this.send({ do: "decline" }));
    return [
      h("p", {}, own ? "Waiting for an answer…" : `${capitalised(by)} ${OFFERS[kind]}.`),
      h(
        "div.buttons",
        {},
        !own && button("Accept", () => this.send({ do: kind }), { class: "primary" }),
        decline,
      ),
    ];
  }

  #invitation() {
    const address = new URL(location.pathname, location.href);
    if (site.sharedHost && LOOPBACK.test(address.hostname)) address.hostname = site.sharedHost;
    const link = h("input", {
      readonly: true,
      value: address,
      "aria-label": "Invitation link",
      onfocus: () => link.select(),
    });
    const copy = button(
      "Copy",
      async () => {
        link.select();
        // The clipboard API exists only on loopback and HTTPS.
        await (navigator.clipboard?.writeText(link.value) ?? document.execCommand("copy"));
        copy.textContent = "Copied";
      },
      { class: "primary" },
    );
    return [
      h("p", {}, "Send this link to your friend."),
      h("div.buttons", {}, link, copy),
      LOOPBACK.test(address.hostname) &&
        h(
          "small",
          {},
          "It works on this computer only. For a friend elsewhere, start the server with ",
          h("code", {}, "--listen 0.0.0.0:8080"),
          ".",
        ),
    ];
  }

  #joining() {
    const [[side, host]] = Object.entries(this.#state.players);
    const name = h("input", {
      maxlength: 40,
      value: recall("setup", {}).name,
      placeholder: "Optional",
    });
    const onsubmit = (event) => {
      event.preventDefault();
      this.send({ do: "join", name: name.value });
    };
    return h(
      "form",
      { onsubmit },
      h("p", {}, h("bdi", {}, host.name || capitalised(side)), " invites you to play."),
      labelled("Your name", name),
      h("button.primary", {}, "Join the game"),
    );
  }
}
