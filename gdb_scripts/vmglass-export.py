"""What `vmglass export` and `vmglass compare-heaps` run."""

import sys

from vmglass.cli.reports import main

sys.exit(main(sys.argv[1:]))
