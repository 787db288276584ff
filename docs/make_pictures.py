"""Makes the README's pictures from the running app: `make pictures`."""

import io
from pathlib import Path
from typing import Any

from PIL import Image

from tests.browser.driver import chromium, new_page, serving, settle, visit

FOLDER = Path(__file__).with_name("pictures")
WIDTH = 1024
GALLERY = {
    "how-many": ("/choose_k?example=wine", "light"),
    "clusters": ("/clusters?example=wine", "light"),
    "hierarchical": ("/hierarchical?example=farms", "dark"),
    "curves": ("/?example=electricity", "dark"),
}
# (milliseconds after a step begins, how long the picture then shows)
SHOTS_IN_A_STEP = ((250, 120), (500, 420))


def picture(page: Any) -> Image.Image:
    shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    return shot.resize((WIDTH, shot.height * WIDTH // shot.width), Image.Resampling.LANCZOS)


def moving_picture(page: Any) -> None:
    page.get_by_role("slider", name="Step").press("Home")
    settle(page)
    page.evaluate("document.activeElement.blur()")
    frames, durations = [picture(page)], [900]
    forward = page.get_by_role("button", name="Step forward")
    while forward.is_enabled():
        forward.dispatch_event("click")
        for wait, duration in SHOTS_IN_A_STEP:
            page.wait_for_timeout(wait)
            frames.append(picture(page))
            durations.append(duration)
    durations[-1] = 2500
    palette = frames[len(frames) // 3].quantize(255)
    frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    frames[0].save(FOLDER / "kmeans.gif", save_all=True, append_images=frames[1:], duration=durations, loop=0)


if __name__ == "__main__":
    with serving() as (address, _), chromium() as browser:
        for name, (link, scheme) in GALLERY.items():
            page = new_page(browser, color_scheme=scheme, reduced_motion="reduce")
            visit(page, address + link)
            page.wait_for_timeout(1000)
            picture(page).save(FOLDER / f"{name}.png", optimize=True)
        page = new_page(browser)
        visit(page, address)
        moving_picture(page)
