"""DXP (DamExchange), version 01, for both ends of a connection."""
