"""A ConnectX agent that plays through the plyline engine in its own folder.

`python -m plyline bundle` packs this file as main.py. Its options are in settings.json.
"""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

# Kaggle runs this text with no `__file__`, but compiles it under its path.
_folder = Path(sys._getframe().f_code.co_filename).resolve().parent
if not (_folder / "settings.json").is_file():
    _folder = Path("/kaggle_simulations/agent")
sys.path.insert(0, str(_folder))

from plyline.kaggle import Agent  # noqa: E402

_settings = json.loads((_folder / "settings.json").read_text(encoding="utf-8"))
_command = [x if x.startswith("--") else str(_folder / x) for x in _settings["command"]]
if not os.access(_command[0], os.X_OK):  # Unpacking lost the mode, and the folder may be read-only.
    _scratch = tempfile.TemporaryDirectory()
    _command[0] = shutil.copy(_command[0], _scratch.name)
    os.chmod(_command[0], 0o700)
_player = Agent(_settings["options"], movetime=_settings["movetime"], command=_command)


# Kaggle calls the last function in the file.
def agent(observation: Mapping[str, Any], configuration: Mapping[str, Any]) -> int:
    return _player(observation, configuration)
