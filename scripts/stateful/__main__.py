import tomli_w

from pqfarm.catalogue.corners import CornerOrigin, corner_file

from .corners import craft, subjects
from .manifests import manifests

for path, text in manifests().items():
    path.write_text(text)
for entry in subjects():
    path = corner_file(entry, None, CornerOrigin.CRAFTED)
    path.parent.mkdir(exist_ok=True)
    tables = craft(entry.scheme).model_dump(mode="json", exclude_defaults=True)
    path.write_text("# Written by `python -m scripts.stateful`.\n\n" + tomli_w.dumps(tables))
