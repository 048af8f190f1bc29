"""AppTest runs this, as it would skip an entry point that sits beside pages/."""

from app import main

main()
