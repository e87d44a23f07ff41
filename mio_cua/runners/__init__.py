"""The ways to run tasks: the SDK's Agent, smoke tasks, batches and the doctor."""
