"""The situations in cases/, each of which has a right answer that was worked by hand."""

import pytest
from support import ROOT, run_python


@pytest.mark.parametrize("script", ["real_parts", "mechanics", "reported_uses"])
def test_every_case_has_its_right_answer(script):
    run = run_python(ROOT / "tests/python/cases" / f"{script}.py")
    assert run.returncode == 0, run.stdout + run.stderr
