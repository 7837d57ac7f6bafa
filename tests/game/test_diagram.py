from xml.etree import ElementTree

import pytest

from dxp_engine import VARIANTS, Game, Position

SVG = "{http://www.w3.org/2000/svg}"


def test_numbered_board_shows_the_ends_of_each_row():
    assert str(Position("W:WK29,22:B1,K8", "english")).splitlines() == [
        " 1    b   .   .   .   4",
        " 5  .   .   .   B     8",
        " 9    .   .   .   .  12",
        "13  .   .   .   .    16",
        "17    .   .   .   .  20",
        "21  .   w   .   .    24",
        "25    .   .   .   .  28",
        "29  W   .   .   .    32",
    ]


def test_algebraic_board_shows_ranks_and_files():
    lines = str(Position("W:WKb1:Bh8", "turkish")).splitlines()
    assert lines[0] == "8  . . . . . . . b"
    assert lines[-2:] == ["1  . W . . . . . .", "   a b c d e f g h"]


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=str)
def test_svg_has_every_piece_and_square_name(variant):
    position = Position(variant=variant)
    image = ElementTree.fromstring(position._repr_svg_())
    assert [g.get("class") for g in image.iter(f"{SVG}g")] == [
        *map(str, position.pieces().values())
    ]
    assert [t.text for t in image.iter(f"{SVG}text")] == [
        *map(variant.square_name, variant.squares)
    ]


def test_svg_can_be_turned():
    position = Position("W:WK46:B")
    assert '<circle cx="20" cy="380"' in position.svg()
    assert '<circle cx="380" cy="20"' in position.svg(flipped=True)


def test_a_game_shows_the_route_of_its_last_move():
    game = Game("W:W15:B9,10")
    game.play("15x13")
    assert 'points="380,100 300,20 220,100"' in game._repr_svg_()
