"""Checks a project and its export against the published schemas, with an independent validator."""
import json
import sys
from pathlib import Path

from jsonschema import Draft202012Validator


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def validator(path):
    Draft202012Validator.check_schema(read(path))
    return Draft202012Validator(read(path))


project, export = map(Path, sys.argv[1:])
files = [(path, path.parent / read(path)["$schema"]) for path in [*project.rglob("*.json"), export / "bundle.json"]]
files += [(path, Path("schemas/recording.schema.json")) for path in export.glob("proofs/*.recording.json")]
validators = {schema: validator(schema) for _, schema in files}
for path, schema in files:
    validators[schema].validate(read(path))

damaged = read(export / "bundle.json")
next(iter(damaged["abilities"].values()))["montage"] = {"length": "long"}
assert not validators[export / "bundle.schema.json"].is_valid(damaged)
print(f"{project.name}: {len(files)} files fit their schemas")
