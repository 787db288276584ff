// Esc leaves the presentation view, unless it is meant for a list, a popover or a full screen.
export default function ({ setTriggerValue }) {
  const onKey = (event) => {
    const isTaken = document.fullscreenElement || document.querySelector("[role=listbox], [data-testid=stPopoverBody]");
    if (event.key === "Escape" && !isTaken) setTriggerValue("escape", true);
  };
  addEventListener("keydown", onKey, true);
  return () => removeEventListener("keydown", onKey, true);
}
