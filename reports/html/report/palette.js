// An engine has one hue everywhere; the critical path has it at full strength.

const engineColours = { scalar: "#6b7686", vec: "#1f9470", cube: "#2f6db5", tma: "#dd8a14" };
const changedColour = "#d0249b";
const stageColours = ["#c9b6e4", "#9b7fc7", "#c5ced9", "#f0c987", "#2b3a50", "#9fd3c0"];
const pressureColour = d3.scaleLinear().domain([0, 0.5, 1]).range(["#b9c6d6", "#f0b13c", "#c4322b"]);

const pale = (colour) => d3.interpolateRgb(colour, "white")(0.6);

const EMPHASES = ["plain", "critical", "hidden change", "critical change"];

function laneColour(engine, emphasis) {
  const colour = emphasis.endsWith("change") ? changedColour : engineColours[engine];
  return emphasis.startsWith("critical") ? colour : pale(colour);
}

// The other causes, by a word of their names.
const stallColours = { ROB: "#c4322b", window: "#e8837a", tag: "#8c2f5d", front: "#7b4fb5", pipeline: "#22262c" };
const stallColour = (name) => stallColours[Object.keys(stallColours).find((word) => name.includes(word))] ?? "#b59ad9";

function causeColour({ name, engine, waiting }) {
  if (!engine) return stallColour(name);
  return waiting ? d3.rgb(engineColours[engine]).darker(1.1).toString() : engineColours[engine];
}
