// Follows core.js in every page: starts one seeded episode with no time limit, and answers the harness.
let leaving = false;
function leave(url) { leaving = true; location.replace(url); }

addEventListener("load", () => setTimeout(async () => {
  const style = document.head.appendChild(document.createElement("style"));
  style.textContent = "#reward-display, #click-canvas { display: none !important }";
  core.EPISODE_MAX_TIME = 2 ** 30;
  core.countdownTimer = () => {};
  Math.seedrandom(core.QueryString.seed);
  core.startEpisodeReal();
  // The page's cover comes back at the end, won or lost, and must not offer another start.
  Object.assign(core.cover_div, { textContent: "Over", onclick: null });
  let answer = core.getUtterance();
  answer = answer.utterance ?? answer;
  while (!leaving) {
    const question = await (await fetch("/", { method: "POST", body: JSON.stringify(answer ?? null) })).text();
    try { answer = (0, eval)(question); } catch (error) { answer = { error: String(error) }; }
  }
}));
