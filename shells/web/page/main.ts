import "./style/frame.css";
import "./style/stage.css";
import "./style/panel.css";
import "./style/widgets.css";
import "./style/devices.css";

// The other modules need the engine as they load, so its failure to start shows up here.
import("./app.tsx")
  .then(({ start }) => start())
  .catch((error) => {
    const text = `pixsort cannot start in this browser. It needs one from 2023 or later. ${error}`;
    document.getElementById("loading")?.replaceChildren(text);
  });
