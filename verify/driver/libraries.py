"""The programs in the cache. All searches over one `init` and its actions share them."""

from __future__ import annotations

import os

from verify.driver.cache import Cache
from verify.driver.options import Options
from verify.search.programs.library import Library
from verify.suite.system import System


class LibraryStore:
    """A program that was of interest before an edit mostly still is, so no body is in the key."""

    def __init__(self, system: System, options: Options) -> None:
        self._cache = options.cache and Cache(options.cache, Options())
        entries = [*filter(None, [system.init]), *(action.function for action in system.actions)]
        self._key = "programs", [(x.key, os.path.abspath(x.span.source.path)) for x in entries]

    def read(self) -> Library:
        return (self._cache and self._cache.get(self._key, Library)) or Library()

    def add(self, own: Library) -> None:
        """Another worker may have added some since these were read."""
        if self._cache:
            self._cache.put(self._key, own.merged(self.read()))
