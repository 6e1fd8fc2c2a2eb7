"""Time all seven models beside plain implementations, peers and the machine's matrix-multiply rate.

python benchmarks/speed.py [--parts encoder training prediction start peers lean] [--models NAME ...] [--folder DIR]

The whole takes about an hour and a half on two cores. The machine must be idle.
"""

import argparse
import tempfile
from pathlib import Path

import encoder
import lean
import peers
import prediction
import start
import training
from timing import print_machine
from workloads import WORKLOADS

PARTS = {
    "encoder": encoder,
    "training": training,
    "prediction": prediction,
    "start": start,
    "peers": peers,
    "lean": lean,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--models", nargs="+", choices=WORKLOADS, default=list(WORKLOADS), metavar="NAME")
    parser.add_argument("--folder", type=Path, help="keep the trained runs here, so that a later call can use them")
    arguments = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for part in arguments.parts:
            PARTS[part].report([WORKLOADS[model] for model in arguments.models], folder)


if __name__ == "__main__":
    main()
