import pytest

from dxp_engine.game import Color, Game, Outcome, Reason
from dxp_engine.game.clock import TimeControl
from dxp_engine.web import table as table_module
from dxp_engine.web.limits import RefusedError
from dxp_engine.web.table import Seat, Table

HOST, GUEST, STRANGER = "a" * 32, "b" * 32, "c" * 32
ENGINE = Seat("engine", skill=5)


def table_with(black, control=None, fen=None):
    seats = {Color.WHITE: Seat("host", HOST)} | ({Color.BLACK: black} if black else {})
    return Table(Game(fen), seats, control and TimeControl.parse(control))


def by_link(control=None):
    table = table_with(None, control)
    table.join(GUEST, "guest")
    return table


def play(table, *moves, now=0.0):
    for text in moves:
        if table.engine_skill():
            table.engine_move(table.game.position.parse_move(text), 0.0, now)
        else:
            table.move(table.seats[table.turn].token, text, table.plies, now)


def test_a_seat_is_moved_by_its_holder_alone():
    table = by_link()
    with pytest.raises(RefusedError, match="that seat is not yours"):
        table.move(GUEST, "32-28", 0, 0)
    for act in (table.resign, table.draw, table.undo):
        with pytest.raises(RefusedError, match="no seat"):
            act(STRANGER, 0)
    with pytest.raises(RefusedError, match="both seats are taken"):
        table.join(STRANGER, "")
    assert (table.plies, table.game.outcome()) == (0, None)


def test_nobody_holds_the_engines_seat():
    assert table_with(ENGINE).held_by("") == []


def test_a_game_by_link_waits_for_the_friend():
    table = table_with(None)
    with pytest.raises(RefusedError, match="when your friend has joined"):
        table.move(HOST, "32-28", 0, 0)
    with pytest.raises(RefusedError, match="already have a seat"):
        table.join(HOST, "")


def test_a_move_made_in_an_older_position_is_refused():
    table = by_link()
    play(table, "32-28", "18-23")
    with pytest.raises(RefusedError, match="position has changed"):
        table.move(HOST, "31-27", 0, 0)


def test_an_ambiguous_capture_is_not_guessed():
    table = table_with(ENGINE, fen="W:WK47:B14,19,29,31,42")
    with pytest.raises(RefusedError, match="choose between"):
        table.move(HOST, "47x36", 0, 0)


def test_clocks_start_with_the_first_move_and_add_the_increment():
    table = by_link("60+2")
    play(table, "32-28", now=1000)
    play(table, "18-23", now=1010)
    assert table.view(HOST, 1015)["clocks"] == {
        "white": {"seconds": 57, "running": True},
        "black": {"seconds": 52, "running": False},
    }


def test_a_move_after_the_flag_loses_and_cannot_be_undone():
    table = table_with(ENGINE, "60+2")
    play(table, "32-28", "18-23")
    with pytest.raises(RefusedError, match="Black wins on time"):
        play(table, "31-27", now=62.5)
    with pytest.raises(RefusedError, match="game is over"):
        table.undo(HOST, 63)


@pytest.mark.parametrize("moves", [["32-28"], ["32-28", "18-23"]])
def test_undo_against_the_engine_returns_to_the_players_turn(moves):
    table = table_with(ENGINE, "60+2")
    play(table, *moves)
    table.undo(HOST, 0)
    assert table.plies == 0
    assert table.view(HOST, 99)["clocks"]["white"] == {"seconds": 60, "running": False}
    with pytest.raises(RefusedError, match="no move to take back"):
        table.undo(HOST, 0)


def test_an_undo_does_not_make_the_engine_forget_its_lead(monkeypatch):
    monkeypatch.setattr(table_module, "_LONG_GAME_PLIES", 2)
    table = table_with(ENGINE)
    for mine, its, score in (("32-28", "17-21", 3.0), ("37-32", "21-26", -3.0)):
        play(table, mine)
        table.engine_move(table.game.position.parse_move(its), score, 0)
    table.undo(HOST, 0)
    table.draw(HOST, 0)
    assert (table.game.outcome(), table.notice) == (None, "The engine declines the draw.")


def test_a_losing_move_against_the_engine_can_be_taken_back():
    table = table_with(ENGINE, fen="W:W32:B23")
    play(table, "32-28", "23x32")
    table.undo(HOST, 0)
    assert (table.plies, table.game.outcome()) == (0, None)


def test_undo_on_one_screen_takes_back_one_ply():
    table = table_with(Seat("", HOST))
    play(table, "32-28", "18-23")
    table.undo(HOST, 0)
    assert table.plies == 1


def test_undo_by_link_needs_consent():
    table = by_link()
    play(table, "32-28", "18-23", "31-27")
    table.undo(GUEST, 0)
    table.undo(GUEST, 0)
    assert table.plies == 3
    table.decline(HOST)
    assert (table.offer, table.notice) == (None, "White declines.")
    table.undo(GUEST, 0)
    table.undo(HOST, 0)
    assert (table.plies, table.turn) == (1, Color.BLACK)


def test_a_draw_offer_stands_until_the_other_side_moves():
    table = by_link()
    table.draw(HOST, 0)
    play(table, "32-28")
    assert table.offer == ("draw", Color.WHITE)
    play(table, "18-23")
    table.draw(GUEST, 0)
    assert table.game.outcome() is None
    table.draw(HOST, 0)
    assert table.game.outcome() == Outcome(None, Reason.AGREEMENT)


@pytest.mark.parametrize(("score", "agreed"), [(0.0, False), (-2.0, True)])
def test_the_engine_takes_an_early_draw_only_when_behind(score, agreed):
    table = table_with(ENGINE)
    play(table, "32-28")
    table.engine_move(table.game.position.parse_move("18-23"), score, 0)
    table.draw(HOST, 0)
    assert bool(table.game.outcome()) == agreed
    assert ("declines" in table.notice) != agreed


def test_a_game_cannot_grow_for_ever(monkeypatch):
    monkeypatch.setattr(table_module, "MAX_GAME_PLIES", 2)
    table = by_link()
    play(table, "32-28", "18-23")
    assert table.game.outcome() == Outcome(None, Reason.ADJUDICATION)
    assert "may last 2 plies" in table.notice


def test_a_view_holds_no_token():
    view = str(by_link().view(STRANGER, 0))
    assert HOST not in view and GUEST not in view
