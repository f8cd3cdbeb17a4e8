from kggen.cli import main

raise SystemExit(main())
