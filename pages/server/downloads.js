// A click that leaves a text box also sends what was typed, and a download made at once would lack it.
// So such a click waits for the run that follows. Without Streamlit's test ids, it simply goes through.
if (!window.downloadsWait) {
  window.downloadsWait = true;
  const BUTTON = "[data-testid=stDownloadButton] button";
  const isIdle = () => !/running|rerun/.test(document.querySelector(".stApp")?.dataset.testScriptState);
  let changedAt = -Infinity;
  addEventListener("focusout", ({ target }) => target.matches?.("input") && (changedAt = performance.now()), true);
  addEventListener("click", (event) => {
    const button = event.target.closest?.(BUTTON);
    if (!button || !event.isTrusted || performance.now() - changedAt > 1500) return;
    event.stopPropagation();
    const again = () => {
      if (!isIdle()) return setTimeout(again, 100);
      const same = (other) => other.textContent === button.textContent && other.offsetParent;
      (button.isConnected ? button : [...document.querySelectorAll(BUTTON)].find(same))?.click();
    };
    setTimeout(again, 500);
  }, true);
}
