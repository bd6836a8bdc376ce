// Starts the viewer with the options in the page's address, and hands it files.

import init, { Page } from "./throng-viewer.js";

const [output, picker, canvas] = ["output", "input", "canvas"].map((it) => document.querySelector(it));

function fail(error) {
  clearInterval(watch);
  output.textContent = error?.message ?? String(error);
}

// `?scenario=wander&agents=50` stands for `wander --agents=50`.
function commandLine() {
  const options = [...new URLSearchParams(location.search)];
  return options.map(([name, value]) => (name === "scenario" ? value : `--${name}=${value}`));
}

async function open(page, files) {
  for (const file of files) {
    page.add_file(file.name, new Uint8Array(await file.arrayBuffer()));
  }
  page.open_files();
}

function download(page) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([page.save()]));
  link.download = "crowd.save";
  link.click();
  URL.revokeObjectURL(link.href);
}

// The game goes on after a file that cannot be read.
const reporting = (action) => (event) => action(event).catch((error) => alert(error.message));

let watch;
addEventListener("error", (event) => fail(`The viewer has stopped: ${event.message}`));
try {
  await init();
  const page = new Page(commandLine());
  await page.start(canvas);
  watch = setInterval(() => {
    const text = page.summary() ?? "Pause to copy the state hash from here.";
    // Setting it again would undo the user's selection.
    if (output.textContent !== text) output.textContent = text;
  }, 200);

  document.querySelector("#open").onclick = () => picker.click();
  document.querySelector("#save").onclick = reporting(async () => download(page));
  picker.onchange = reporting(async () => {
    await open(page, [...picker.files]);
    picker.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  const drop = reporting(async (event) => {
    event.preventDefault();
    await open(page, [...event.dataTransfer.files]);
  });
  addEventListener("drop", drop, { capture: true });
} catch (error) {
  fail(error);
}
