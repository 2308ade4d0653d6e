from designer_rsi.cli import main

main()
