"""Puts a question to each build system of an upload, and examines what they answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pydantic import ValidationError

from pqfarm.intake.build_examination import BuildExaminer
from pqfarm.intake.build_roots import BuildRoots, Place, is_filed, is_within
from pqfarm.intake.builds import Ask, BuildQuestion, NothingBuilt
from pqfarm.intake.project_file import Statement
from pqfarm.intake.scheme_choice import is_named_after_a_scheme
from pqfarm.intake.upload import Upload
from pqfarm.model.base import describe_invalid
from pqfarm.model.errors import BadInput
from pqfarm.model.loaded import LoadedImplementation, Unusable

_MAX_ROOTS = 300


@dataclass
class Asking:
    upload: Upload
    examiner: BuildExaminer
    ask: Ask
    scheme: str | None
    found: list[LoadedImplementation] = field(default_factory=list)
    unusable: list[Unusable] = field(default_factory=list)
    tried: list[str] = field(default_factory=list)
    """Why each folder that builds no scheme does not."""
    _asked: set[str] = field(default_factory=set)
    _answered: set[str] = field(default_factory=set)
    _used: set[str] = field(default_factory=set)
    """The folders that some build takes a file from."""

    def places_left(
        self, roots: BuildRoots, places: Sequence[Place], statement_for: Callable[[str], Statement]
    ) -> list[Place]:
        """Asks, and returns the places that are still to be read as they are."""
        ahead = roots.first()
        while ahead:
            folder = ahead.pop(0)
            if not self._put(roots, Place(folder, statement_for(folder))):
                ahead += roots.below(folder)
        left = []
        for place in places:
            if roots.is_settled(place):
                left.append(place)
            elif place.is_defined:
                left += [] if roots.own_of(place) and self._put(roots, place) else [place]
            elif not self._is_covered(place):
                is_new = roots.own_of(place) and place.path not in self._asked
                left += [] if is_new and self._put(roots, place) else [place]
        return left

    def _is_covered(self, place: Place) -> bool:
        """An api.h in a repository that builds, with no sources beside it, is no implementation."""
        if place.path in self._used or place.path in self._answered:
            return True
        is_inside = any(is_within(place.path, folder) for folder in self._answered)
        return is_inside and not self.examiner.stands_alone(place.path)

    def _put(self, roots: BuildRoots, place: Place) -> bool:
        """Whether the build system had the last word."""
        folder, stated, shown = place.path, place.stated, self.upload.within(place.path)
        if len(self._asked) == _MAX_ROOTS:
            raise BadInput(f"It is past the limit of {_MAX_ROOTS} folders with build files.")
        self._asked.add(folder)
        is_fixed = place.is_defined or is_filed(folder) or is_named_after_a_scheme(folder)
        scheme = stated.scheme or self.scheme
        systems = roots.systems_in(folder)
        try:
            variants = self.ask(
                BuildQuestion(self.upload, folder, systems, stated, not is_fixed, scheme)
            )
            if place.is_defined or stated.scheme:
                variants = variants[:1]
            for variant in variants:
                built = self.examiner.examine(folder, stated, variant)
                self.found.append(built.implementation)
                self._used |= built.folders
        except NothingBuilt as nothing:
            self.tried.append(str(nothing))
            return False
        except ValidationError as error:
            self.unusable.append(Unusable(path=shown, reason=f"{describe_invalid(error)}."))
        except BadInput as error:
            self.unusable.append(Unusable(path=shown, reason=str(error)))
        self._answered.add(folder)
        return True
