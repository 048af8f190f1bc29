"""Results that are worked out once, by whichever thread asks first."""

import functools
from collections.abc import Callable, Hashable, MutableMapping
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakValueDictionary

_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")
_LOCKS: WeakValueDictionary[tuple[int, Hashable], Any] = WeakValueDictionary()


def once(known: MutableMapping[_Key, _Value], key: _Key, compute: Callable[[], _Value]) -> _Value:
    with _LOCKS.setdefault((id(known), key), RLock()):
        try:  # another thread may drop the entry between a look and a fetch
            return known[key]
        except KeyError:
            pass
        return known.setdefault(key, compute())


if TYPE_CHECKING:
    cached_property = functools.cached_property
else:

    class cached_property(functools.cached_property):
        """Python 3.11's makes one visitor wait for another's result, and later ones let two threads do the work."""

        def __get__(self, instance: object, owner: type | None = None) -> object:
            return self if instance is None else once(vars(instance), self.attrname, lambda: self.func(instance))
