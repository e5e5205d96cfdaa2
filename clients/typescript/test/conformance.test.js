import { playScenarios, scenarioFiles } from "./support/scenarios.js";

for (const file of scenarioFiles) if (file !== "restore.json") playScenarios(file);
