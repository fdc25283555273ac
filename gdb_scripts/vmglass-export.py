"""What `vmglass export` runs."""

import sys

from vmglass.cli.exporting import main

sys.exit(main(sys.argv[1:]))
