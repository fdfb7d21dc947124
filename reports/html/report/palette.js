// A kind of lane has one hue everywhere; the critical path has it at full strength.

const KIND_HUES = ["#6b7686", "#16855f", "#2f6db5", "#dd8a14", "#0e8ea3", "#8a7a1c", "#a5582f", "#5c63d8", "#5e9c2b", "#c2628f", "#3f5566", "#c9a800"];
const STALL_HUES = ["#c4322b", "#7b4fb5", "#e8837a", "#8c2f5d", "#b59ad9"];
const STAGE_HUES = ["#c9b6e4", "#9b7fc7", "#a9b5c4", "#f0c987", "#9fd3c0", "#e8a9a2", "#8fb8e6"];
const CHANGED_HUE = "#d0249b";
const pressureColour = d3.scaleLinear().domain([0, 0.5, 1]).range(["#8fa1b8", "#e8a62c", "#d6453d"]);

// A canvas cannot use the style sheet's variables, so it asks for their values.
const themeColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const inkOn = (colour) => (d3.lab(colour).l > 58 ? "#10151c" : "#ffffff");

// Both runs of a diff share the hues.
const kindHue = d3.scaleOrdinal(KIND_HUES).domain(data.runs.flatMap((run) => run.kinds));
const stallHue = d3.scaleOrdinal(STALL_HUES).domain(
  data.runs.flatMap((run) => run.explanation?.causes ?? []).filter(({ laneKind }) => !laneKind).map(({ name }) => name),
);
const stageHue = (run, stage) => (stage === run.executing ? "#4a6485" : STAGE_HUES[stage]);

// The bits of an emphasis, as timeline_data.cpp sets them.
const [ON_PATH, CHANGED] = [1, 2];

function laneColour(kind, emphasis, paper) {
  const hue = emphasis & CHANGED ? CHANGED_HUE : kindHue(kind);
  return emphasis & ON_PATH ? hue : d3.interpolateRgb(hue, paper)(0.55);
}

function causeColour({ name, laneKind, executing }) {
  if (!laneKind) return stallHue(name);
  return executing ? kindHue(laneKind) : d3.rgb(kindHue(laneKind)).darker(0.9).toString();
}
