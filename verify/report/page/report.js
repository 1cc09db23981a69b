"use strict";
// Without this script the page still shows everything, with the steps one under another.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const filter = document.getElementById("filter");

function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  const moods = all(".tools input:checked").map((box) => box.value);
  for (const group of all(".group")) {
    const heading = all("h2, .clause", group).map((part) => part.textContent).join(" ");
    for (const result of all(".result", group)) {
      const text = `${heading} ${result.firstElementChild.textContent}`.toLowerCase();
      result.hidden = !moods.includes(result.dataset.mood) || !words.every((w) => text.includes(w));
    }
    group.hidden = !group.querySelector(".result:not([hidden])");
  }
  const shown = all(".result:not([hidden])").length;
  document.getElementById("shown").value = `${shown} of ${all(".result").length} shown`;
}

function addTabs(trace, serial) {
  const steps = all(".step", trace);
  const list = Object.assign(document.createElement("div"), { role: "tablist", ariaLabel: "Steps" });
  const tabs = steps.map((step, index) => {
    const tab = document.createElement("button");
    Object.assign(tab, { type: "button", role: "tab", textContent: step.dataset.label });
    Object.assign(step, { id: `step-${serial}-${index}`, role: "tabpanel", ariaLabel: tab.textContent });
    tab.setAttribute("aria-controls", step.id);
    tab.addEventListener("click", () => choose(index));
    return tab;
  });
  function choose(chosen) {
    tabs.forEach((tab, index) => {
      tab.ariaSelected = String(index === chosen);
      tab.tabIndex = index === chosen ? 0 : -1;
      steps[index].hidden = index !== chosen;
    });
  }
  list.addEventListener("keydown", (event) => {
    const at = tabs.indexOf(event.target);
    const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: tabs.length - 1 }[event.key];
    if (next in tabs) {
      event.preventDefault();
      choose(next);
      tabs[next].focus();
    }
  });
  list.append(...tabs);
  trace.prepend(list);
  choose(0);
}

const theme = document.getElementById("theme");
theme.ariaPressed = String(matchMedia("(prefers-color-scheme: dark)").matches);
theme.addEventListener("click", () => {
  const dark = theme.ariaPressed !== "true";
  theme.ariaPressed = String(dark);
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== filter) {
    event.preventDefault();
    filter.focus();
  }
});

const tools = document.querySelector(".tools");
tools.addEventListener("input", applyFilter);
tools.hidden = false;
all(".trace").forEach(addTabs);
applyFilter();
