"""The Student page and the printed report."""
