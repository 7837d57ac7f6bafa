"""One declaration of a setting gives its default, its flag, its TOML key and its Hub parameter."""

from dxp_engine.settings.declaration import Settings, given, options_of, setting, shared
from dxp_engine.settings.option import Option

__all__ = ["Option", "Settings", "given", "options_of", "setting", "shared"]
