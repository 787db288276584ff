from core.figures.shares import MOST_BARS, share_bars


def test_the_largest_of_many_small_shares_are_drawn():
    shares = {f"gene {number}": number / 100_000 for number in range(1, 400, 12)}
    drawn = [text.strip() for text in share_bars(shares).layout["yaxis"]["ticktext"]]
    assert drawn == list(shares)[::-1][:MOST_BARS]
