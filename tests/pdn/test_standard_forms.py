"""What we write keeps to PDN 3.0's forms, and pydraughts reads it."""

import random

import pytest
from draughts.PDN import PDNReader

from dxp_engine import Color, Game, Outcome, Reason, parse_pdn
from dxp_engine.game.clock import TimeControl
from dxp_engine.game.pdn import ending_of, termination_tags, time_commands, time_control_tags

WORDS_OF_THE_STANDARD = {"normal", "time forfeit", "rules infraction", "adjudication"}


@pytest.mark.parametrize("variant", ["international", "english", "russian", "frisian", "turkish"])
def test_pydraughts_reads_games_with_clocks_comments_and_variations(variant):
    rng, trees = random.Random(1), []
    for _ in range(2):
        game = Game(variant=variant)
        game.tags = {"Event": "Match"} | time_control_tags(TimeControl(60), TimeControl(10, 0.1))
        while not game.outcome():
            comment = time_commands(left=61.25, used=0.5) + "[%eval +0.10]"
            game.play(rng.choice(game.position.legal_moves()), comment)
        trees.append(game.tree())
        for node in trees[-1].root, trees[-1].root.children[0]:
            node.add(node.position.legal_moves()[0], "or")
    theirs = PDNReader("\n".join(tree.pdn() for tree in trees)).games
    assert [game.moves for game in theirs] == [list(map(str, tree.moves())) for tree in trees]
    assert [game.tags["Result"] for game in theirs] == [tree.tags["Result"] for tree in trees]


def test_the_second_player_is_numbered_only_where_a_line_opens():
    (tree,) = parse_pdn('[FEN "B:W28,33:B12,19"] 12-17 (12-18) 33-29 {a} 17-21 (17-22)')
    assert tree.pdn().endswith("\n1... 12-17 (1... 12-18) 2. 33-29 {a} 17-21 (2... 17-22) *\n")


@pytest.mark.parametrize("reason", [r for r in Reason if r is not Reason.UNKNOWN])
def test_every_reason_has_a_standard_word_and_comes_back(reason):
    game = Game()
    game.end(Outcome(Color.BLACK, reason))
    (tree,) = parse_pdn(game.pdn())
    assert tree.tags["Termination"] in WORDS_OF_THE_STANDARD
    assert (tree.outcome(), ending_of(tree.tags)) == (game.outcome(), reason)
    assert Game.from_tree(tree).pdn().count("Termination") == game.pdn().count("Termination")
    (old,) = parse_pdn(f'[Result "0-2"][Termination "{reason}"][GameType "20"] *')
    assert (old.outcome(), old.pdn()) == (game.outcome(), game.pdn())


@pytest.mark.parametrize(
    ("word", "reason"),
    [
        ("Time forfeit", "time"),
        ("time_forfeit", "time"),
        ("Rules infraction", "forfeit"),
        ("Abandoned", "forfeit"),
        ("Normal", "unknown"),
        ("the lights went out", "unknown"),
    ],
)
def test_other_programs_words_are_read_and_kept(word, reason):
    (tree,) = parse_pdn(f'[Result "2-0"][Termination "{word}"] 32-28 *')
    assert tree.outcome() == Outcome(Color.WHITE, Reason(reason))
    assert f'[Termination "{word}"]' in tree.pdn()


def test_a_new_termination_replaces_the_reason_of_the_old():
    game = Game()
    game.resign(Color.WHITE)
    tree = game.tree()
    tree.tags["Termination"] = "agreement"
    assert ending_of(parse_pdn(tree.pdn())[0].tags) == "agreement"


def test_a_game_that_stopped_says_why_until_it_is_finished():
    game = Game()
    game.tags = termination_tags(None, "interrupted")
    assert game.tags == {"Termination": "unterminated", "TerminationDetails": "interrupted"}
    assert ending_of(game.tags) == ending_of({"Termination": "unresolved"}) == "unresolved"
    game.resign(Color.WHITE)
    assert ending_of(game.tree().tags) == "resignation"
    assert "interrupted" not in game.pdn()


@pytest.mark.parametrize(
    ("comment", "left", "used"),
    [
        (time_commands(left=3661.25, used=0.004), 3661.25, 0.004),
        (time_commands(left=-1), 0, None),
        ("[%clk 0:00:09.512][%emt 0:00:00.488]", 9.512, 0.488),
        ("[%clk 0:02:00][%clkms 61250]", 120, None),
    ],
)
def test_times_are_read_to_the_millisecond(comment, left, used):
    node = parse_pdn(f"32-28 {{{comment}}}")[0].end()
    assert (node.seconds("clk"), node.seconds("emt")) == (left, used)


def test_standard_commands_hold_whole_seconds():
    assert time_commands(left=3661.25, used=2) == "[%clk 1:01:01][%clkms 3661250][%emt 0:00:02]"


@pytest.mark.parametrize(
    ("white", "black", "tags"),
    [
        (None, None, {}),
        ("180+2", "180+2", {"TimeControl": "180+2"}),
        ("10+0.1", "10+0.1", {"ExactTimeControl": "10+0.1"}),
        ("75/1200", None, {"TimeControlWhite": "75/1200", "TimeControlBlack": "-"}),
        ("60", "40/60+1", {"TimeControlWhite": "60", "ExactTimeControlBlack": "40/60+1"}),
    ],
)
def test_time_control_tags(white, black, tags):
    assert time_control_tags(*(text and TimeControl.parse(text) for text in (white, black))) == tags
