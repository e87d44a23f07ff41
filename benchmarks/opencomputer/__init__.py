"""Runs and judges the tasks of a checkout of echo0715/OpenComputer. real_tasks.py is the command."""
