import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.cache import Cache, digest
from bench.errors import without_passwords
from bench.spreadsheets import write_csv
from bench_datasets.formulas import escape, unescape

VALUES = np.arange(40.0)


def test_no_damage_to_an_entry_is_ever_served():
    cache = Cache("damaged")
    cache.put("key", {"values": VALUES})
    np.testing.assert_array_equal(cache.get("key")["values"], VALUES)
    np.testing.assert_array_equal(np.load(cache.path("key"))["values"], VALUES)
    whole = cache.path("key").read_bytes()
    cut = [whole[:length] for length in range(len(whole))]
    flipped = [whole[:i] + bytes([whole[i] ^ 1]) + whole[i + 1 :] for i in range(len(whole))]
    for damaged in (*cut, *flipped):
        cache.path("key").write_bytes(damaged)
        assert cache.get("key") is None


def test_the_hash_tells_apart_what_differs():
    parts = [("ab", "c"), ("a", "bc"), (1,), ("1",), (np.zeros(2),), (np.zeros((1, 2)),)]
    assert len({digest(*own) for own in parts}) == len(parts)


def test_code_that_is_named_inside_a_list_is_hashed(tmp_path):
    settings = {"steps": [["keep", {"_target_": "own.Keep"}]]}
    script = f"from bench.provenance import settings_digest; print(settings_digest({settings}))"
    hashes = set()
    for source in ("Keep = 1", "Keep = 2", "Keep = 1"):
        (tmp_path / "own.py").write_text(source)
        hashes.add(subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path))
    assert len(hashes) == 2


@pytest.mark.parametrize(
    "address", ["https://me:s3c@r/t@host/a", "mysql://host/a?x=1&Password=s3c"]
)
def test_no_password_is_shown(address):
    assert "s3c" not in (shown := without_passwords(address))
    assert "host/a" in shown


@given(st.text("'=+-@a 1\t"))
def test_escaped_text_is_no_formula_and_reads_back(text):
    assert not escape(text).startswith(("=", "+", "-", "@", "\t"))
    assert unescape(escape(text)) == text


def test_only_text_is_escaped(tmp_path):
    write_csv(pd.DataFrame({"=name": ["-7", "b"], "value": [-7.0, 1]}), tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text() == "'=name,value\n'-7,-7.0\nb,1.0\n"
