import sys

from slu.cli import main

sys.exit(main())
