"""The search that some settings name."""

from ai.search.classic import Classic
from ai.search.method import Search, Settings
from ai.search.own import OwnSearch
from ai.search.search_file import SearchFile
from ai.search.tuned import Tuned
from tracks.track import Track


def search_for(track: Track, settings: Settings, file: SearchFile | None = None) -> Search:
    """No code is run on the strength of a name in the settings: a search file breeds only if it is given as `file`."""
    if settings.search_file:
        return OwnSearch(track, settings, file)
    return (Classic if settings.method == "classic" else Tuned)(track, settings)
