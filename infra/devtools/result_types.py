"""Writes the Python package's result types from docs/result.schema.json."""

import json
import keyword
from typing import Any

from .shell import ROOT, Problem, run_script

SCHEMA = ROOT / "docs" / "result.schema.json"
MODULE = ROOT / "python" / "tribunal" / "results.py"
OPENING = '''"""Written by `infra/devtools/launch result_types`, from the schema."""

from __future__ import annotations

from ._record import Outcome, Record, Word'''
SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}
# The kinds of run that the package's functions give.
KINDS = ("claim", "document", "references", "review")

Schema = dict[str, Any]


def module() -> str:
    root = json.loads(SCHEMA.read_text())
    named: dict[str, Schema] = root["$defs"]
    parts = [OPENING, *(_declared(name, schema) for name, schema in sorted(named.items()))]
    common = root["properties"] | {"kind": {"type": "string"}}
    parts.append(_record("Result(Outcome)", common, [*root["required"], "kind"]))
    for variant in root["oneOf"]:
        kind = variant["properties"]["kind"]["const"]
        if kind in KINDS:
            parts.append(f"class {kind.title()}Result(Result, {_name(variant)}):\n    pass")
    return "\n\n\n".join(parts) + "\n"


def _declared(name: str, schema: Schema) -> str:
    variants = schema.get("oneOf", [schema])
    if all(own.get("type") == "string" for own in variants):
        words = [word for own in variants for word in own.get("enum") or [own["const"]]]
        return "\n".join([f"class {name}(Word):", *(f'    {w.upper()} = "{w}"' for w in words)])
    fields = {k: v for own in (*variants, schema) for k, v in own.get("properties", {}).items()}
    return _record(f"{name}(Record)", fields, schema.get("required", []))


def _record(head: str, fields: dict[str, Schema], required: list[str]) -> str:
    lines = [f"class {head}:"]
    for name, schema in fields.items():
        if keyword.iskeyword(name):
            raise Problem(f"{head} has the field {name}, which Python cannot name.")
        kind = _kind(schema)
        # A list that is left out reads as an empty one.
        if name not in required and not kind.startswith("list") and not kind.endswith("None"):
            kind += " | None"
        lines.append(f"    {name}: {kind}")
    return "\n".join(lines)


def _kind(schema: Schema) -> str:
    if "$ref" in schema:
        return _name(schema)
    if "anyOf" in schema:
        return " | ".join(map(_kind, schema["anyOf"]))
    if isinstance(schema["type"], list):
        return " | ".join(_kind(schema | {"type": own}) for own in schema["type"])
    if schema["type"] == "array":
        return f"list[{_kind(schema['items'])}]"
    return "None" if schema["type"] == "null" else SCALARS[schema["type"]]


def _name(schema: Schema) -> str:
    return str(schema["$ref"].rpartition("/")[2])


def main() -> int:
    MODULE.write_text(module())
    return 0


if __name__ == "__main__":
    run_script(main)
