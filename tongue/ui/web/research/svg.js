// Save a figure as SVG, once. The data is the file's name, a line feed, and the figure in Plotly's JSON.
export default async function ({ data, parentElement }) {
  if (parentElement.saved) return;
  parentElement.saved = true;
  const [name, json] = new TextDecoder().decode(data).split("\n");
  const figure = JSON.parse(json);
  // Plotly comes with the page's first chart, which may still be loading.
  for (let tries = 0; !window.Plotly && tries < 600; tries++) await new Promise((later) => setTimeout(later, 100));
  const { width, height } = figure.layout;
  await window.Plotly.downloadImage(figure, { format: "svg", width, height, filename: name.replace(/\.svg$/, "") });
}
