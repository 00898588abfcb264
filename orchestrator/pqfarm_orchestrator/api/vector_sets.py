from fastapi import APIRouter

from pqfarm.catalogue.schemes import find_scheme
from pqfarm.model.base import Slug
from pqfarm.wire.vector_sets import NewVectorSet, StoredVectorSet, StoredVectorSets
from pqfarm_orchestrator.records import vector_sets
from pqfarm_orchestrator.web.bodies import ApiRoute
from pqfarm_orchestrator.web.callers import Admin
from pqfarm_orchestrator.web.context import Transaction

router = APIRouter(prefix="/vector-sets", tags=["Vector sets"], route_class=ApiRoute)


@router.get("")
def list_vector_sets(session: Transaction) -> StoredVectorSets:
    """What each scheme's jobs must pass, beside NIST's known answers."""
    return StoredVectorSets(sets=vector_sets.list_sets(session))


@router.post("/{scheme}", status_code=201)
def add_vector_set(
    _: Admin, scheme: Slug, new: NewVectorSet, session: Transaction
) -> StoredVectorSet:
    """Every job of the scheme that starts from now on runs it. For admins."""
    return vector_sets.add_set(session, find_scheme(scheme).scheme, new)


@router.delete("/{scheme}/{name}")
def remove_vector_set(_: Admin, scheme: Slug, name: Slug, session: Transaction) -> StoredVectorSet:
    """Later jobs of the scheme no longer run it. For admins."""
    return vector_sets.remove_set(session, scheme, name)
