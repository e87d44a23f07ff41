// Draws what stands in for the browser's own controls, which a tab's picture lacks. Here, since the browser has every script's font.
export async function draw({ width, height, scale, widgets }) {
  const canvas = new OffscreenCanvas(width, height), pen = canvas.getContext("2d");
  pen.fillStyle = "#f1f3f4";
  pen.fillRect(0, 0, width, height);
  pen.font = `${Math.round(15 * scale)}px sans-serif`;
  pen.textBaseline = "middle";
  for (const { role, text, box: [x, y, w, h], states } of widgets) {
    const framed = role === "button" || role === "field", inset = role === "text" ? 0 : 10 * scale;
    pen.save();
    pen.beginPath();
    pen.roundRect(x + 0.5, y + 0.5, w - 1, h - 1, framed ? 4 * scale : 0);
    pen.fillStyle = role === "field" ? "#fff" : role === "button" ? "#e3e5e8" : "#c6dafc";
    pen.strokeStyle = states.includes("focused") ? "#1a5fd0" : "#80868b";
    if (framed || states.includes("selected")) pen.fill();
    if (framed) pen.stroke();
    pen.clip();
    pen.fillStyle = states.includes("disabled") ? "#9aa0a6" : "#17181a";
    const room = w - 2 * inset, wide = pen.measureText(text).width;
    const typing = role === "field" && states.includes("focused");
    pen.fillText(text, role === "button" ? x + (w - wide) / 2 : x + inset - (typing ? Math.max(0, wide - room) : 0), y + h / 2);
    pen.restore();
  }
  const reader = new FileReader();
  reader.readAsDataURL(await canvas.convertToBlob());
  await new Promise(done => (reader.onload = done));
  return reader.result.split(",")[1];
}
