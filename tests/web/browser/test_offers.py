"""Questions, offers and results, on the smallest screens."""

from playwright.sync_api import expect

from tests.web.browser import hands


def expect_all_in_view(*pages):
    for page in pages:
        for part in (".stage .board", ".status", ".player.top .clock", ".player.bottom .clock"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_questions_stay_offers_are_announced_and_all_is_in_view(visitor):
    upright = visitor(viewport={"width": 375, "height": 553})
    sideways = visitor(viewport={"width": 740, "height": 340})
    hands.start_game(upright, "A friend, by link", name="Ann", clock="1800+20")
    sideways.goto(upright.url)
    expect_all_in_view(upright, sideways)
    hands.press(sideways, "Join the game")
    hands.play(upright, 32, 28)

    hands.press(upright, "Resign")
    hands.play(sideways, 19, 23)
    expect(upright.locator(".move")).to_have_count(2)
    expect(upright.locator(".status")).to_contain_text("Resign this game?")
    expect_all_in_view(upright)
    hands.press(upright, "Play on")

    for one, other, side in ((upright, sideways, "White"), (sideways, upright, "Black")):
        hands.press(one, "Offer draw")
        expect(other.locator(".status")).to_contain_text(f"{side} offers a draw.")
        hands.press(other, "Undo")
        for page in (one, other):
            expect(page.locator(".status")).to_contain_text(f"{side}'s offer of a draw has lapsed.")
        expect_all_in_view(one, other)
        hands.press(one, "Decline")
        expect(other.locator(".status")).to_contain_text("declines")

    hands.press(upright, "Resign")
    hands.press(upright, "Yes, resign")
    for page in (upright, sideways):
        expect(page.locator(".result")).to_contain_text("Black wins by resignation")
    expect_all_in_view(upright, sideways)
