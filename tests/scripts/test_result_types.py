from devtools import result_types


def test_the_python_types_are_those_of_the_schema():
    stale = "Run `infra/devtools/launch result_types`."
    assert result_types.MODULE.read_text() == result_types.module(), stale
