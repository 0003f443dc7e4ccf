// Play and sound, for a view's main excerpt.

import { commandButton } from "./commands.js";
import { motion, toggleMotion } from "./excerpt.js";

export function playControls(excerpt) {
  const sound = {
    keys: ["V"],
    label: "Sound on or off",
    run() {
      const on = soundButton.ariaPressed !== "true";
      [soundButton.ariaPressed, excerpt.muted] = [on, !on];
    },
  };
  const soundButton = commandButton(sound, "Sound", { "aria-pressed": "false" });
  const playButton = commandButton(toggleMotion, "Play", { class: "play" });
  const relabel = () => (playButton.textContent = motion.on ? "Pause" : "Play");
  motion.addEventListener("change", relabel);
  relabel();
  return { commands: [toggleMotion, sound], buttons: [playButton, soundButton] };
}
