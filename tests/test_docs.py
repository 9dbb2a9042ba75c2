import re
import runpy
from pathlib import Path


def test_the_python_sample_runs(capsys, tmp_path):
    page = (Path(__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
    (sample,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    script = tmp_path / "sample.py"
    script.write_text(sample)
    runpy.run_path(str(script))
    assert [float(line.split()[-1]) > 0.9 for line in capsys.readouterr().out.splitlines()] == [
        True
    ] * 3
