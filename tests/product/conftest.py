from support.cases import seeing  # noqa: F401
