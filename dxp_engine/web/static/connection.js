// The socket of one game. It reconnects by itself, and the server then sends the whole state.

const LONGEST_WAIT_MS = 4000;

export class Connection {
  #socket;
  #wait = 250;
  #refused = false;

  /** `on` has state, hint, refused, fatal and dropped. */
  constructor(id, token, on) {
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    this.#open(`${scheme}://${location.host}/api/games/${id}/socket`, token, on);
  }

  /** Return whether the message could be sent. */
  send(message) {
    const open = this.#socket.readyState === WebSocket.OPEN;
    if (open) this.#socket.send(JSON.stringify(message));
    return open;
  }

  #open(address, token, on) {
    const socket = (this.#socket = new WebSocket(address));
    socket.onopen = () => socket.send(JSON.stringify({ token }));
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.#wait = 250;
      if (message.state) on.state(message.state);
      else if (message.hint) on.hint(message.hint, message.fen);
      else if (message.refused) on.refused(message.refused);
      else {
        this.#refused = true;
        on.fatal(message.fatal);
      }
    };
    socket.onclose = () => {
      if (this.#refused) return;
      on.dropped();
      setTimeout(() => this.#open(address, token, on), this.#wait);
      this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT_MS);
    };
  }
}
