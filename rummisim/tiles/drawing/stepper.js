// Steps through the film that stepper.py describes. The shadow root hides the still picture, and
// keeps the page's styles out. Whatever a user may have typed is set only as text.
customElements.get("rummisim-film") || customElements.define("rummisim-film", class extends HTMLElement {
  static SHELL = `<style>
    :host { display: block; max-width: 74em; line-height: 1.4; overflow-wrap: anywhere; outline: 0 }
    nav, .sides, header { display: flex; gap: 0 6px; align-items: center }
    nav { margin: 6px 0 } nav input { flex: 1; min-width: 0; height: 44px }
    button { width: 4em; height: 44px; border: 1px solid #888; border-radius: 6px; color: inherit;
      background: #8882; font: inherit; cursor: pointer; touch-action: manipulation }
    .sides { flex-wrap: wrap; align-items: start; gap: 0 20px } .sides > div { flex: 1 1 330px; min-width: 0 }
    header { margin-top: 4px; font-size: 90%; white-space: nowrap } .mover { font-weight: bold }
    header .label { flex: 1; overflow: hidden; text-overflow: ellipsis }
    header i { height: 8px; width: 18% } header .chance { width: 8.6em; text-align: right }
    svg { display: block; width: 100%; font-family: system-ui, sans-serif }
    /* Every frame's words share one cell, so that the longest sets the height of all. */
    .stack { display: grid } .stack > * { grid-area: 1 / 1; visibility: hidden; white-space: pre-line }
    .stack > .now { visibility: visible } .lines { margin: 6px 0 } small { opacity: .8 }
    </style><b></b>
    <nav><button>Back</button><button>Next</button><input type="range" aria-label="Turn"><button>Play</button></nav>
    <div class="stack titles"></div><div class="sides"><div></div><div></div></div>
    <div class="stack lines"></div><small></small>`;
  static BOARD = `<header><span class="label"></span><i></i><span class="chance"></span></header><svg role="img"></svg>`;

  connectedCallback() {
    if (this.shadowRoot) return;
    const film = this.film = JSON.parse(this.dataset.film), root = this.attachShadow({ mode: "open" });
    const find = selector => root.querySelector(selector);
    const add = (parent, content) => Object.assign(parent.appendChild(document.createElement("div")), content);
    root.innerHTML = this.constructor.SHELL;
    find("b").textContent = film.title;
    find("small").textContent = film.note;
    this.words = film.frames.map(frame => [
      add(find(".titles"), { textContent: frame.title }),
      add(find(".lines"), { textContent: frame.lines.join("\n") }),
    ]);
    this.boards = film.boards.map((size, index) => {
      const board = add(find(".sides").children[+(index >= film.seats)], { innerHTML: this.constructor.BOARD });
      board.lastChild.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
      return board;
    });
    this.slider = Object.assign(find("input"), { max: film.frames.length - 1, oninput: () => this.step(0) });
    const [back, next, play] = root.querySelectorAll("button");
    back.onclick = () => this.step(-1);
    next.onclick = () => this.step(1);
    (this.play = play).onclick = () => this.timer ? this.pause() : this.run();
    this.tabIndex = -1;
    this.dataset.lmSuppressShortcuts = true; // or JupyterLab takes the keys
    (this.parentElement.parentElement === document.body ? document : this).addEventListener("keydown", event => {
      const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
      if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.step(by);
    });
    this.show(film.start);
  }

  step(by) { this.pause(); this.show(Math.max(0, Math.min(this.slider.max, +this.slider.value + by))); }

  pause() { this.timer = clearInterval(this.timer); this.play.textContent = "Play"; }

  run() {
    const slider = this.slider;
    if (slider.value === slider.max) this.show(0);
    this.timer = setInterval(() => slider.value === slider.max ? this.pause() : this.show(+slider.value + 1), 1500);
    this.play.textContent = "Pause";
  }

  show(now) {
    const film = this.film, frame = film.frames[now];
    this.slider.value = now;
    this.slider.setAttribute("aria-valuetext", frame.title);
    this.words.forEach((pair, index) => pair.forEach(words => words.className = index === now ? "now" : ""));
    this.boards.forEach(({ firstChild: header, lastChild: picture }, index) => {
      const [label, bar, chance] = header.children, [share, inWords] = frame.chances[index] ?? [];
      const spots = frame.spots[index].map(spot => film.spots[spot]);
      const spoken = ([, , rows]) => rows.flat().filter(Boolean).map(face => film.spoken[face]).join(", ");
      label.textContent = label.title = frame.labels[index];
      label.classList.toggle("mover", index === frame.mover);
      bar.hidden = chance.hidden = !inWords;
      bar.style.background = `linear-gradient(to right, ${film.bar} ${100 * share}%, #8884 0)`;
      chance.textContent = inWords;
      picture.innerHTML = spots.map(spot => this.markup(spot, index >= film.seats)).join("");
      picture.setAttribute("aria-label", spots.map(spoken).join("; ") || "no tiles");
    });
  }

  markup([[left, top], [x, y, width, height, radius, fill], rows], hasPlate) {
    const { pitch: [across, down], faces, pieces } = this.film;
    const plate = `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="${radius}" fill="${fill}"/>`;
    const tiles = rows.flatMap((tiles, row) => tiles.map((face, column) =>
      `<g transform="translate(${left + column * across} ${top + row * down})">${faces[face].map(piece => pieces[piece]).join("")}</g>`));
    return (hasPlate ? plate : "") + tiles.join("");
  }
});
