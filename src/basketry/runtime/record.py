"""A dataclass that is quick to define."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

Instance = TypeVar("Instance")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def record(cls: type[Instance]) -> type[Instance]:
    """For private classes that are neither compared nor printed. Only the type checker keeps them from changing.

    `dataclass` compiles each method that it adds, six for a frozen class, and a command defines dozens as it starts.
    """
    return dataclass(eq=False, repr=False)(cls)
