"""Runs the driver of the installation that the package uses."""

import os
import sys

from . import TenureError, installation


def main() -> None:
    try:
        driver = installation() / "bin/tenure"
    except TenureError as error:
        sys.exit(str(error))
    os.execv(driver, [str(driver), *sys.argv[1:]])


if __name__ == "__main__":
    main()
