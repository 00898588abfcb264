from pqfarm.catalogue import paths

from .files import generated_files

for name, content in generated_files().items():
    path = paths.DASHBOARDS / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content)
