"""Keep a function's latest results."""

from collections.abc import Callable
from functools import lru_cache
from typing import ParamSpec, TypeVar, cast

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


def memo(function: Callable[Arguments, Value], size: int) -> Callable[Arguments, Value]:
    """Wrap a function in `lru_cache`, with its signature still checked.

    A result is found by all of its arguments, so none can be stale.
    """
    return cast(Callable[Arguments, Value], lru_cache(size)(function))
