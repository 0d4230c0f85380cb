"""The audio and the tongue, alone and together, on the same claimed-phone trials."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.data import DATA
from tongue.articulation.results import WordEvidence
from tongue.core.numerics import auc
from tongue.core.paths import downloads
from tongue.feedback.calibration import Calibration, shipped_calibration
from tongue.feedback.verdicts import judge_word
from tongue.training.joint import Case, cases, fit


def alone_and_together() -> Iterator[dict[str, object]]:
    return table(list(cases(DATA / "sentences", downloads() / "contours")))


def table(found: Sequence[Case]) -> Iterator[dict[str, object]]:
    """Each speaker is judged with a joint calibration that was fitted on the others."""
    speakers, wrong = np.array([case.speaker for case in found]), np.array([case.claimed is not None for case in found])
    audio = shipped_calibration().audio
    calibrations = {
        speaker: Calibration(audio, limits, fit([case for case in found if case.speaker != speaker], audio))
        for speaker, limits in {case.speaker: case.limits for case in found}.items()
    }
    conditions = {
        "audio": [replace(case, seen=WordEvidence(None)) for case in found],
        "tongue": [replace(case, word=case.word.unscored()) for case in found],
        "together": found,
    }
    for name, evidence in conditions.items():
        judged = [judge_word(case.word, case.seen, calibrations[case.speaker]) for case in evidence]
        scores = np.array([judgement.score or 0 for judgement in judged])
        flagged = np.array([judgement.verdict == "different" for judgement in judged])
        worst = max(flagged[~wrong & (speakers == speaker)].mean() for speaker in calibrations)
        yield {
            "evidence": name,
            "AUC": f"{auc(scores[wrong], scores[~wrong]):.3f}",
            f"of {wrong.sum()} trials, flagged": f"{flagged[wrong].mean():.1%}",
            f"of {(~wrong).sum()} good words, flagged": f"{flagged[~wrong].mean():.1%}",
            "worst speaker's": f"{worst:.1%}",
            "flagged at 2% of good words": f"{(scores[wrong] > np.percentile(scores[~wrong], 98)).mean():.1%}",
        }
