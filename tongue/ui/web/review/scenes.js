// A scene is a stretch of the lesson, {start, end, at}, as clips. A still of every word and peak is fetched in the
// background, so that a click shows its frames at once; the moving clips follow when they are asked for.
const STILLS_AT_ONCE = 40;
const MOST_STILLS = 400;
const MOST_CLIPS = 40;

const keyOf = ({ start, end, at, still }) => (still ? `${start} ${end} ${at}` : `${start} ${end}`);

export class Scenes {
  constructor(server) {
    Object.assign(this, { server, stills: new Map(), clips: new Map(), background: [], waiting: [] });
  }

  // `likely` are the scenes that a click may ask for, the likeliest first.
  receive({ version, scenes }, likely) {
    if (version !== this.version) [this.stills, this.clips] = [new Map(), new Map()];
    Object.assign(this, { version, asked: null });
    this.background = likely.slice(0, MOST_STILLS).map((scene) => ({ ...scene, still: true }));
    for (const { scene, clips } of scenes) {
      const kept = scene.still ? this.stills : this.clips;
      if (!kept.has(keyOf(scene))) kept.set(keyOf(scene), clips);
    }
    for (const key of [...this.clips.keys()].slice(0, -MOST_CLIPS)) this.clips.delete(key);
    this.waiting.splice(0).forEach((wake) => wake());
  }

  moving(scene) {
    return this.clips.get(keyOf(scene));
  }

  still(scene) {
    return this.stills.get(keyOf({ ...scene, still: true }));
  }

  // Resolves when the server next answers.
  answer() {
    return new Promise((wake) => this.waiting.push(wake));
  }

  need(scenes) {
    const missing = scenes.filter((scene) => !this.moving(scene));
    const wanted = missing.length
      ? missing
      : this.background.filter((scene) => !this.still(scene)).slice(0, STILLS_AT_ONCE);
    const pending = this.asked && (!missing.length || this.asked === JSON.stringify(wanted));
    this.complete = !wanted.length;
    if (this.complete) return this.server.rest();
    if (pending) return;
    this.asked = JSON.stringify(wanted);
    this.server.want(wanted);
  }
}
