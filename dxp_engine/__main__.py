import sys

from dxp_engine.cli.main import main

sys.exit(main())
