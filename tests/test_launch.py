"""The real command, in a process of its own, with nothing compiled."""

import os
import subprocess
import sys

LAUNCH = """
import sys
from svmstudio import cli
from svmstudio.ui import app

class Watched(app.MainWindow):
    def _refresh(self):
        super()._refresh()
        if self.models.active.current and self.editor.document.title == "points.csv":
            print(self.status.solver.text().split()[0], len(self.editor.document.data))
            self.close()

app.MainWindow = Watched
raise SystemExit(cli.main(sys.argv[1:]))
"""


def test_the_command_opens_a_file_fits_it_and_quits_cleanly(tmp_path):
    (path := tmp_path / "points.csv").write_text("x,y,class\n0,0,a\n0,1,a\n2,0,b\n2,1,b\n")
    settings = {
        "NUMBA_CACHE_DIR": str(tmp_path),
        "XDG_CONFIG_HOME": str(tmp_path),
        "XDG_DATA_HOME": str(tmp_path),
    }
    command = [sys.executable, "-c", LAUNCH, str(path)]
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[:1]) == (0, ["Optimal 4"]), done.stderr
    assert "Traceback" not in done.stderr
