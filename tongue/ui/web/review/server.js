// What the desk asks of the server: actions to carry out, and scenes to send.
// Both are sent as the component's state, again and again until they are answered, because Streamlit may drop a run.
const PATIENCE = 5000;
const tick = () => new Promise((passed) => setTimeout(passed));

export class Server {
  constructor() {
    Object.assign(this, { outbox: [], wanted: [], nextId: Date.now(), unsent: 0, idle: Promise.resolve() });
    addEventListener("beforeunload", (event) => void (this.outbox.length && event.preventDefault()));
  }

  // Resolves to the problem in words, or to undefined once the action has been stored.
  act(action) {
    const answer = new Promise((answered) => this.outbox.push({ action: { id: this.nextId++, ...action }, answered }));
    this.idle = answer;
    this.send();
    return answer;
  }

  want(scenes) {
    this.wanted = scenes;
    this.send();
  }

  // Says, once for each lesson, that the desk wants nothing more, so that the server can work ahead.
  rest() {
    if (this.rested === this.showing.recording) return;
    this.rested = this.showing.recording;
    this.send({ resting: true });
  }

  send(news = {}) {
    const actions = this.outbox.map(({ action }) => action);
    const { session, showing } = this;
    this.setState("asked", { session, actions, scenes: this.wanted, showing, serial: this.nextId++, ...news });
    this.unsent++;
    tick().then(() => this.unsent--);
  }

  receive({ session, done, problems }) {
    const isNew = session !== this.session;
    Object.assign(this, { session, wanted: [] });
    const answered = this.outbox.filter(({ action }) => action.id <= done);
    this.outbox = this.outbox.slice(answered.length);
    answered.forEach(({ action, answered }) => answered(problems[action.id]));
    if (isNew && this.outbox.length) this.send();
  }

  // A link or button outside the desk waits until the teacher's work is stored, so that leaving loses nothing.
  // It also waits out the tick of any message: Streamlit would send it along, to the desk alone, and it would be lost.
  holdClicksOutside(desk, signal) {
    let released = null;
    const hold = async (event) => {
      const control = event.target.closest("a[href], button");
      if (!(this.outbox.length || this.unsent) || !control || control === released || desk.contains(control)) return;
      event.preventDefault();
      event.stopPropagation();
      await Promise.race([this.idle, new Promise((giveUp) => setTimeout(giveUp, PATIENCE))]);
      while (this.unsent) await tick();
      (released = control).click();
      released = null;
    };
    document.addEventListener("click", hold, { capture: true, signal });
  }
}
