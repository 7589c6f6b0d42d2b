"""`python -m svmqp` runs the command line."""

from svmqp.cli import main

if __name__ == "__main__":
    main()
