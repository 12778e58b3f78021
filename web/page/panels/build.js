// Offers to build what perfect play lacks, and shows how that goes.

import { find, onPress, setShown, setText } from "../dom.js";

/** @import { Builder, Offer } from "../engines/builder.js" */
/** @import { Session } from "../game/session.js" */

/** @param {Builder} builder */
export function listenToBuild(builder) {
  onPress({ build: () => (builder.status?.stage ? builder.stop() : builder.build()) });
}

/** @type {(session: Session, builder: Builder) => void} */
export function showBuild({ node }, { status, matters }) {
  const { stage, offer } = status ?? {};
  setShown({ "build-offer": stage || (offer && matters), "build-progress": stage });
  setText("build", stage ? "Stop" : "Build");
  const progress = find("build-progress", HTMLProgressElement);
  if (typeof stage?.fraction === "number") progress.value = stage.fraction;
  else progress.removeAttribute("value");
  const men = node.position.white.length + node.position.black.length;
  setText("build-text", stage?.text ?? (offer ? promise(offer, men) : ""));
}

/** @type {(offer: Offer, menShown: number) => string} */
function promise({ menNow, men, solves }, menShown) {
  if (menShown > menNow && menShown <= men) {
    return "Build would settle this position: win, draw or loss for every turn.";
  }
  const tables = men > menNow ? [`every position with up to ${men} men`] : [];
  const settled = [...(solves ? ["the first position"] : []), ...tables].join(", and ");
  return `Build would settle ${settled}. It may take some minutes.`;
}
