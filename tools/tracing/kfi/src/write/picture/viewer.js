// SPDX-License-Identifier: GPL-2.0
// Hover, zoom and search for the boxes of picture.c. Names are only ever set as text.
"use strict";

const LETTER_WIDTH = 6.7, PADDING = 3, TICKS_MAX = 12, OUTLINED = 5;
const MARGIN = 10, TOP = 84, BOTTOM = 30;
const HINT = "Click a box or drag across to zoom, Esc to go back, / to search";

const svg = document.documentElement;
const { width: WIDTH, height: HEIGHT } = svg.viewBox.baseVal;
const INNER = WIDTH - 2 * MARGIN;
const span = Number(svg.dataset.span) || 1, origin = Number(svg.dataset.origin);
const axis = document.getElementById("axis"), details = document.getElementById("details");
const boxes = new Map([...svg.querySelectorAll(".box")].map(group => [group, {
	group,
	name: group.dataset.name,
	start: Number(group.dataset.start),
	end: Number(group.dataset.start) + Number(group.dataset.ns),
	isNote: group.classList.contains("note"),
	rect: group.querySelector("rect"),
	text: group.querySelector("text"),
}]));
let from = 0, to = span, dragStart = null;

function add(parent, tag, attributes, text = "", namespace = svg.namespaceURI) {
	const element = parent.appendChild(document.createElementNS(namespace, tag));

	for (const [key, value] of Object.entries(attributes))
		element.setAttribute(key, value);
	element.textContent = text;
	return element;
}

const reset = add(svg, "text", { id: "reset", x: WIDTH - MARGIN - 232, y: 25 });
const matched = add(svg, "text", { id: "matched", x: WIDTH - MARGIN, y: 68 });
const band = add(svg, "rect", { id: "band", y: TOP, height: HEIGHT - TOP - BOTTOM, width: 0 });
const search = add(add(svg, "foreignObject", { x: WIDTH - MARGIN - 220, y: 8, width: 220, height: 28 }),
		   "input", { id: "search", placeholder: "Search" }, "", "http://www.w3.org/1999/xhtml");

function xOf(time) {
	return MARGIN + (time - from) * INNER / (to - from);
}

function fitted(name, width) {
	const room = (width - 2 * PADDING) / LETTER_WIDTH;

	if (room < 3)
		return name.length <= room ? name : "";
	const letters = [...name];

	return letters.length <= room ? name : letters.slice(0, room - 1).join("") + "\u2026";
}

function drawAxis() {
	let power = 1, step;

	while (!(step = [1, 2, 5].map(n => n * power).find(n => (to - from) / n < TICKS_MAX)))
		power *= 10;
	const decimals = Math.max(0, 9 - Math.round(Math.log10(power)));

	axis.replaceChildren();
	for (let time = Math.ceil((origin + from) / step) * step; time <= origin + to; time += step) {
		const x = xOf(time - origin);

		add(axis, "path", { d: `M${x} ${TOP}V${axis.dataset.end}` });
		add(axis, "text", { x: x + PADDING, y: TOP + 12 }, (time / 1e9).toFixed(decimals) + " s");
	}
}

function zoom(start, end) {
	from = Math.max(0, start);
	to = Math.max(from + 1, Math.min(span, end));
	for (const box of boxes.values()) {
		const isShown = box.end > from && box.start < to && (!box.isNote || box.start >= from);
		const x = xOf(Math.max(box.start, from)), width = xOf(Math.min(box.end, to)) - x;

		box.group.style.display = isShown ? "" : "none";
		if (!isShown)
			continue;
		box.group.classList.toggle("below", box.start <= from && box.end >= to &&
					   box.end - box.start > to - from);
		box.group.classList.toggle("wide", !box.isNote && width > OUTLINED);
		box.rect.setAttribute("x", x);
		if (!box.isNote)
			box.rect.setAttribute("width", width);
		box.text.setAttribute("x", x + PADDING);
		box.text.textContent = fitted(box.name, width);
	}
	reset.textContent = to - from < span ? "Reset zoom" : "";
	if (axis)
		drawAxis();
}

// What is typed matches as it stands, or else as a regular expression.
function matcherOf(typed) {
	let pattern = null;

	try {
		pattern = new RegExp(typed, "i");
	} catch {
		// Half typed
	}
	return name => typed !== "" && (name.includes(typed) || pattern?.test(name) === true);
}

// Time that several matches cover counts once.
function find(typed) {
	const matches = matcherOf(typed), found = [];
	let covered = 0, reached = 0;

	for (const box of boxes.values()) {
		if (box.group.classList.toggle("found", matches(box.name)))
			found.push(box);
	}
	for (const box of found.filter(box => !box.isNote).sort((a, b) => a.start - b.start)) {
		covered += Math.max(0, box.end - Math.max(box.start, reached));
		reached = Math.max(reached, box.end);
	}
	matched.textContent = typed ? `${found.length} found, ${(100 * covered / span).toFixed(1)}%` : "";
}

function pointOf(event) {
	return new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
}

function boxOf(event) {
	return boxes.get(event.target.closest(".box"));
}

search.addEventListener("input", () => find(search.value));
reset.addEventListener("click", () => zoom(0, span));
svg.addEventListener("mouseover", event => {
	details.textContent = boxOf(event)?.group.firstChild.textContent ?? HINT;
});
svg.addEventListener("mousedown", event => {
	dragStart = !event.button && pointOf(event).y > TOP ? pointOf(event).x : null;
});
svg.addEventListener("mousemove", event => {
	if (dragStart === null)
		return;
	band.setAttribute("x", Math.min(dragStart, pointOf(event).x));
	band.setAttribute("width", Math.abs(dragStart - pointOf(event).x));
});
window.addEventListener("mouseup", event => {
	const ends = [dragStart, pointOf(event).x].sort((a, b) => a - b), box = boxOf(event);

	if (dragStart !== null && ends[1] - ends[0] > 4)
		zoom(...ends.map(x => from + (x - MARGIN) * (to - from) / INNER));
	else if (dragStart !== null && box)
		zoom(box.start, box.end);
	dragStart = null;
	band.setAttribute("width", 0);
});
window.addEventListener("keydown", event => {
	if (event.key === "Escape") {
		zoom(0, span);
	} else if (event.target !== search && (event.key === "/" || (event.ctrlKey && event.key === "f"))) {
		event.preventDefault();
		search.select();
	}
});
details.textContent = HINT;
