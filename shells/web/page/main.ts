import "./style.css";

// The other modules need the engine as they load, so its failure to start shows up here.
import("./app.tsx")
  .then(({ start }) => start())
  .catch((error) => {
    const text = `pixsort cannot start in this browser. It needs one from 2023 or later. ${error}`;
    document.getElementById("loading")?.replaceChildren(text);
  });
