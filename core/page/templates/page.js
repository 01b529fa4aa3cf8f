"use strict";
// The page can be read without this script, which adds the lighting, the filter and the keys.
// It writes text only through `textContent`, so nothing from a document becomes markup.

const bar = document.getElementById("status");
const all = (root, selector) => [...root.querySelectorAll(selector)];
const firstPieces = (elements) => elements.filter((each) => each.hasAttribute("tabindex"));
const number = (count) => count.toLocaleString("en");
const isDiff = document.body.classList.contains("diff");
const SOURCES = "[data-chain], [data-dot], .alone, .idle";

let held = null; // what has the focus or was clicked; it is lit unless the pointer is on another
let shown = null;
let lit = [];

// A mention that differs has a counterpart on the other side of a diff, unless one side lacks it.
function counterpart(source) {
  if (!source.classList.contains("error")) return null;
  return document.getElementById(source.id.replace(/[mr]/, (side) => (side === "m" ? "r" : "m")));
}

// A chain is lit from one of its mentions or its line in the list. A dot of the map lights up
// the mentions whose links it holds. For a difference, each side shows its own chain.
function mentionsOf(source) {
  const text = source.closest("section").querySelector(".text");
  if (source.dataset.dot) return all(text, `[data-node="${source.dataset.dot}"]`);
  const chainOf = (each) => (each.dataset.chain ? all(text, `[data-chain="${each.dataset.chain}"]`) : [each]);
  const other = counterpart(source);
  if (!other) return chainOf(source);
  return [source, other].flatMap((end) => chainOf(end).filter((each) => sideOf(each) === sideOf(end)));
}

function light(source) {
  if (source === shown) return;
  for (const each of lit) each.classList.remove("lit");
  if (shown) drawInPictures(shown, [], "");
  shown = source;
  lit = [];
  bar.classList.toggle("busy", source !== null);
  if (!source) return say("", {});

  const section = source.closest("section");
  const mentions = mentionsOf(source);
  const { chain, dot } = source.dataset;
  const line = chain && section.querySelector(`.entities [data-chain="${chain}"]`);
  const colour = line ? line.classList[0] : "";
  lit = line ? [...mentions, line] : mentions;
  for (const each of lit) each.classList.add("lit");
  drawInPictures(source, mentions, colour);

  const part = (selector) => (line ? line.querySelector(selector).textContent : "");
  const firsts = firstPieces(mentions).filter((each) => sideOf(each) === sideOf(source));
  const place = firsts.indexOf(source) + 1;
  say(colour, {
    letter: part(".letter"),
    name: line ? part(".name") : dot ? "" : source.textContent.slice(0, 80),
    place: [part("i"), line && (place ? `${number(place)} of ${number(firsts.length)}` : `${part(".size")} mentions`)]
      .filter(Boolean)
      .join(" · "),
    note: dot ? source.querySelector("title").textContent : source.dataset.note,
  });
}

function say(colour, words) {
  bar.firstElementChild.className = colour;
  for (const each of bar.firstElementChild.children) each.textContent = words[each.className] ?? "";
}

// In a diff, the paragraphs of the key and the response alternate.
function sideOf(element) {
  return isDiff && element.closest(".part > p:nth-child(even)") ? 1 : 0;
}

// The overlays have the chain's cells, paler where a block holds few of its links. In a diff
// one veils all other cells instead, so that these keep the colours that tell missed from wrong.
function drawInMatrix(svg, mentions, colour) {
  const size = Number(svg.dataset.size);
  const overlays = all(svg, ".overlay");
  const counts = [0, 1].map(() => new Array(size).fill(0));
  for (const each of mentions) if (each.dataset.row) counts[sideOf(each)][each.dataset.row]++;
  const most = Math.max(...counts[0]);
  const paths = overlays.map(() => "");
  for (let y = 0; y < size && mentions.length; y++) {
    const shade = (x) => {
      const [ours, theirs] = counts.map((own) => own[y] * (own[x] - (x === y)));
      return isDiff ? (ours || theirs ? 0 : paths.length) : Math.ceil((paths.length * Math.sqrt(ours)) / most);
    };
    for (let x = y, start = y; x < size; start = x) {
      while (++x < size && shade(x) === shade(start));
      if (shade(start)) paths[shade(start) - 1] += `M${start} ${y + 0.5}h${x - start}`;
    }
  }
  overlays.forEach((each, place) => each.setAttribute("d", paths[place]));
  svg.querySelector(".cells").classList.toggle("faded", mentions.length > 0);
  svg.setAttribute("class", colour);
}

// A dot gets a ring, which is fainter the fewer of these mentions have their link there.
function drawInMap(svg, mentions, colour) {
  const counts = {};
  for (const { dataset } of mentions) if (dataset.node) counts[dataset.node] = (counts[dataset.node] ?? 0) + 1;
  const most = Math.max(...Object.values(counts));
  for (const each of all(svg, "[data-dot]")) {
    const count = counts[each.dataset.dot];
    each.classList.toggle("lit", count > 0);
    if (count) each.style.setProperty("--share", 0.15 + (0.85 * count) / most);
  }
  svg.setAttribute("class", colour);
}

function drawInPictures(source, mentions, colour) {
  const [matrix, map] = all(source.closest("section"), "figure > svg");
  if (!matrix) return;
  drawInMatrix(matrix, source.dataset.dot || mentions.length < 2 ? [] : mentions, colour);
  drawInMap(map, mentions, colour);
}

function hold(source) {
  held?.closest("section").classList.remove("held");
  held = source;
  held?.closest("section").classList.add("held");
  light(source);
}

function visit(mention) {
  if (!mention) return;
  if (!mention.hasAttribute("tabindex")) mention.tabIndex = -1;
  mention.focus({ preventScroll: true });
  const { top, bottom } = mention.getBoundingClientRect();
  if (top < 0.1 * innerHeight || bottom > 0.85 * innerHeight) mention.scrollIntoView({ block: "center" });
}

// The document that is being read: that of the held mention, unless it was scrolled away.
function currentSection() {
  const { top, bottom } = held?.getBoundingClientRect() ?? {};
  if (bottom > 0 && top < innerHeight) return held.closest("section");
  const sections = all(document, "section");
  return sections.find((each) => each.getBoundingClientRect().bottom > innerHeight / 2) ?? sections.at(-1);
}

function follow(link) {
  link.closest("section").querySelector(".lists .current")?.classList.remove("current");
  link.classList.add("current");
  visit(document.getElementById(link.hash.slice(1)));
}

// To the next (1) or the previous (-1) line of the list of differences, or else of entities.
// Differences go on in the next document.
function stepInList(step) {
  const section = currentSection();
  const lines = all(isDiff ? document : section, `${isDiff ? ".errors" : ".entities"} li:not([hidden]) a`);
  let place = lines.indexOf(section.querySelector(".lists .current"));
  if (place < 0) place = Math.max(0, lines.findIndex((each) => section.contains(each))) - (step > 0);
  const line = lines.at((place + step) % lines.length);
  if (!line) return;
  section.querySelector(".lists .current")?.classList.remove("current");
  follow(line);
  const list = line.closest(".scrolls");
  const [own, frame] = [line, list].map((each) => each.getBoundingClientRect());
  if (own.top < frame.top + 40 || own.bottom > Math.min(frame.bottom, innerHeight - 50)) {
    list.scrollTop += own.top - frame.top - frame.height / 3;
  }
}

// To the next or the previous mention of what is held. A dot of the map stays held.
function stepInChain(step) {
  const source = held ?? shown;
  if (!source) return;
  const here = document.activeElement;
  const mentions = firstPieces(mentionsOf(source)).filter(
    (each) => source.dataset.dot || sideOf(each) === sideOf(source),
  );
  const place = mentions.indexOf(here);
  visit(mentions.at(place < 0 ? Math.min(step, 0) : (place + step) % mentions.length));
  if (source.dataset.dot) hold(source);
}

function filter(section) {
  const words = section.querySelector("input").value.toLowerCase().split(/\s+/).filter(Boolean);
  const kind = section.querySelector("[aria-pressed=true]")?.dataset.filter;
  for (const list of all(section, ".lists ul")) {
    let count = 0;
    for (const line of list.children) {
      const text = words.length ? line.textContent.toLowerCase() : "";
      const ofKind = !kind || !line.dataset.kind || line.dataset.kind === kind;
      const fits = ofKind && words.every((word) => text.includes(word));
      if (line.hidden === fits) line.hidden = !fits;
      count += fits;
    }
    list.hidden = count === 0;
    list.style.setProperty("--lines", count);
    if (words.length && count) list.parentElement.open = true;
  }
}

const KEYS = {
  j: () => stepInList(1),
  k: () => stepInList(-1),
  n: () => stepInChain(1),
  p: () => stepInChain(-1),
  "/": () => currentSection().querySelector("input").focus(),
  Escape: () => {
    document.activeElement.blur();
    hold(null);
  },
};

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { target, key } = event;
  if (target.matches("input") && key !== "Escape") {
    const first = target.parentElement.querySelector("details[open] li:not([hidden]) a");
    if (key === "Enter" && first) follow(first);
  } else if (Object.hasOwn(KEYS, key)) {
    event.preventDefault();
    KEYS[key]();
  } else if (key === "Enter" && target.dataset.dot) {
    stepInChain(1);
  }
});

// Only a pointer that moves counts: scrolling by key also brings mentions under one that rests.
addEventListener("pointermove", (event) => {
  if (!bar.contains(event.target)) light(event.target.closest?.(SOURCES) ?? held);
});
document.documentElement.addEventListener("pointerleave", () => light(held));

addEventListener("focusin", ({ target }) => {
  if (target.matches?.(SOURCES)) hold(target);
});

// The buttons of the bar must leave the focus on the mention from which they step.
bar.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());

addEventListener("click", (event) => {
  const at = (selector) => event.target.closest(selector);
  if (at("[data-key]")) {
    KEYS[at("[data-key]").dataset.key]();
  } else if (at("[data-filter]")) {
    for (const each of all(at("section"), "[data-filter]")) {
      each.ariaPressed = String(each === at("[data-filter]") && each.ariaPressed !== "true");
    }
    filter(at("section"));
  } else if (at(".lists a")) {
    event.preventDefault();
    follow(at(".lists a"));
  } else if (at(".matrix svg")) {
    const toCells = at(".matrix svg").querySelector("g").getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toCells);
    visit(at("section").querySelector(`[data-row="${Math.floor(Math.max(x, y))}"]`));
  } else if (at(SOURCES)) {
    hold(at(SOURCES));
  } else if (at(".text") && getSelection().isCollapsed) {
    hold(null);
  }
});

addEventListener("input", ({ target }) => filter(target.closest("section")));

for (const each of all(document, "#status, .lists:has(li) input")) each.hidden = false;
