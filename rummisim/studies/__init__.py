"""Ready-made experiments for any rules, as tidy tables. `rummisim.report` draws them."""

from rummisim.studies._runner import STUDIES, Findings, run

__all__ = ["STUDIES", "Findings", "run"]
