"""Results that users saved with earlier releases. Never regenerate these files: add one for each new schema."""

import json
from pathlib import Path

import pytest


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("schema-*.json")), ids=lambda path: path.stem)
def test_saved_result_opens_whole_and_replays(lemmacheck, path):
    saved = json.loads(path.read_bytes())
    status, output, _ = lemmacheck("replay", path, "--format=json")
    replayed = json.loads(output)
    assert status == 1
    assert replayed["findings"] == saved["findings"]
    for before, after in zip(saved["claims"], replayed["claims"], strict=True):
        assert after["witness"]["parameters"] == before["witness"]["parameters"]
        assert {key: after[key] for key in before if key != "witness"} == {
            key: before[key] for key in before if key != "witness"
        }
