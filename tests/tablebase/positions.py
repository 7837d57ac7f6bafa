from dxp_engine import VARIANTS, Color, Piece, Position


def random_position(random, name, count):
    """Return a position that is still being played, with so many pieces."""
    variant = VARIANTS[name]
    while True:
        pieces = {}
        for square in random.sample(range(1, variant.square_count + 1), count):
            color = random.choice(list(Color))
            far_row = 0 if color is Color.WHITE else variant.size - 1
            crowned = variant.coordinates(square)[0] == far_row
            pieces[square] = Piece(color, crowned or (name != "bt" and random.random() < 0.6))
        if len({piece.color for piece in pieces.values()}) == 2:
            position = Position.from_pieces(variant, random.choice(list(Color)), pieces)
            if not position.outcome():
                return position
