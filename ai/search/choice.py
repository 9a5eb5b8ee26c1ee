"""The search that some settings name."""

from ai.search.classic import Classic
from ai.search.method import Search, Settings
from ai.search.own import OwnSearch
from ai.search.search_file import SearchFile
from ai.search.tuned import Tuned
from tracks.track import Track


def search_for(track: Track, settings: Settings, file: SearchFile | None = None) -> Search:
    """A file's name in the settings never runs any code: a search file only breeds if it is passed as `file`."""
    if settings.search_file:
        return OwnSearch(track, settings, file)
    return (Classic if settings.method == "classic" else Tuned)(track, settings)
