from tests.research.study import first_study, study  # noqa: F401
