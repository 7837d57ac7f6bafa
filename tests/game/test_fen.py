import pytest
from hypothesis import given
from hypothesis import strategies as st

from dxp_engine import VARIANTS, Color, InvalidPositionError, Piece, Position, UnknownVariantError
from tests.fuzz.mangling import examples, mangled


def test_fen_after_a_move_has_three_fields_and_reads_back():
    position = Position().play("32-28")
    assert position.fen().startswith("B:W28,31,33,")
    assert position.fen().count(":") == 2
    assert Position(position.fen()) == position


@pytest.mark.parametrize(
    ("variant", "fen", "written"),
    [
        ("international", "W:WK46-48:B1-5", "W:WK46,K47,K48:B1,2,3,4,5"),
        ("international", "B:BK5,19:WK46,28.", "B:W28,K46:BK5,19"),
        ("international", "B:W28:B", "B:W28:B"),
        ("international", '[FEN "B:W28:B1."]\r\n', "B:W28:B1"),
        ("international", " w : W 28, k09 : B01 :H0:F1\n", "W:WK9,28:B1"),
        ("international", "W:W3:B48", "W:W3:B48"),
        ("international", "W::.", "W:W:B"),
        ("english", "?:W21:B1", "B:W21:B1"),
        ("russian", "W:W29,K21:B1", "W:Wa1,Ka3:Bb8"),
        ("russian", "B:Bb6,Kb8:WC3", "B:Wc3:Bb6,Kb8"),
        ("turkish", "W:WKb1:Ba8", "W:WKb1:Ba8"),
    ],
)
def test_liberal_in_strict_out(variant, fen, written):
    assert Position(fen, variant).fen() == written


@pytest.mark.parametrize(
    ("variant", "fen", "cause"),
    [
        ("international", "W:W51:B1", "'51' is not a square"),
        ("international", "W:W0:B1", "'0' is not a square"),
        ("international", "W:W20:B20", "square 20 is listed twice"),
        ("international", "W:W30-20:B1", "30-20 runs backward"),
        ("international", "W:W1-99999999999:B", "'99999999999' is not"),
        ("international", "W:W31", "needs a W list and a B list"),
        ("international", "W:W31:W32", "two W lists"),
        ("international", "W:W31:R1", "must start with W or B"),
        ("international", "", "side to move"),
        ("english", "W:W33:B1", "'33' is not a square in english"),
        ("russian", "W:Wa2:Bb8", "'a2' is not a square"),
    ],
)
def test_refusal_names_the_cause(variant, fen, cause):
    with pytest.raises(InvalidPositionError, match=cause):
        Position(fen, variant)


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=str)
def test_square_names_and_coordinates_agree(variant):
    for square in variant.squares:
        assert variant.parse_square(variant.square_name(square)) == square
        assert variant.square_at(*variant.coordinates(square)) == square


@pytest.mark.parametrize(
    ("variant", "square", "coordinates"),
    [
        ("international", 1, (0, 1)),
        ("international", 46, (9, 0)),
        ("english", 29, (7, 0)),
        ("italian", 1, (0, 0)),
        ("italian", 32, (7, 7)),
        ("turkish", 9, (1, 0)),
    ],
)
def test_coordinates(variant, square, coordinates):
    assert VARIANTS[variant].coordinates(square) == coordinates


def test_other_programs_names_for_variants():
    assert Position(variant="Standard") == Position()
    assert Position(variant="antidraughts").variant.name == "losing"
    assert Position(variant="Frysk!") == Position("W:W46-50:B1-5", "frisian")
    with pytest.raises(UnknownVariantError, match="choose from international"):
        Position(variant="chess")


def test_pieces():
    position = Position("W:WKc3:Bf6", "russian")
    assert position.piece_at("c3") == position.piece_at(22) == Piece(Color.WHITE, king=True)
    assert position.piece_at("a1") is None
    assert Position.from_pieces("russian", position.turn, position.pieces()) == position


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=str)
@given(data=st.data(), turn=st.sampled_from(Color))
def test_any_position_survives_a_round_trip(variant, data, turn):
    piece = st.builds(Piece, st.sampled_from(Color), st.booleans())
    pieces = data.draw(st.dictionaries(st.sampled_from(variant.squares), piece, max_size=12))
    again = Position(Position.from_pieces(variant, turn, pieces).fen(), variant)
    assert (again.turn, again.pieces()) == (turn, pieces)


def test_mangled_fens_give_a_position_or_our_own_error():
    scraps = st.sampled_from([*"WBK:,-.? 0123456789ah\0\u0663\u00b2\ud800", "9" * 5000])
    accepted = set()

    @examples(10)
    @given(st.sampled_from(list(VARIANTS.values())), st.data())
    def check(variant, data):
        try:
            position = Position(data.draw(mangled(variant.start_fen, scraps)), variant)
        except InvalidPositionError:
            return
        accepted.add(position)
        assert Position(position.fen(), variant) == position

    check()
    assert len(accepted) > 10
