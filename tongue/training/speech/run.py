"""The second step of training: the scorers, the verifier and the limits, and their cross-validated figures."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from tongue.feedback import diagnosis
from tongue.feedback.calibration import save_fitted
from tongue.speech import scoring, verification
from tongue.training.speech import corpus, export, figures, fitting, pooling
from tongue.training.speech.figures import Row, ScoredWord, flagged_share
from tongue.training.speech.fitting import FALSE_FLAGS, limit_for
from tongue.training.speech.folds import Recognised, Report
from tongue.training.tables import markdown

_LEARNERS = ("annotated", "rated")
_TRADE_OFF = (0.004, FALSE_FLAGS, 0.02, 0.04, 0.06)

CrossValidation = Sequence[tuple[Mapping[str, list[ScoredWord]], list[ScoredWord]]]
"""For each fold: the words of the learners whom it left out, by kind, and natives' words by the same networks."""


def train_scorers(data: Path, out: Path, recognised: Recognised, report: Report) -> None:
    torch.set_num_threads(1)  # so that the sums do not depend on the number of cores
    folds, natives, rng = recognised.folds, recognised.natives, np.random.default_rng(0)
    report("Training the scorers")
    examples = fitting.examples_by_fold(folds, rng)
    scorers = fitting.scorers_of(examples)
    report("Training the verifier")
    verifier = fitting.verifier_of(folds, recognised.share, rng)

    report("Fitting the limits")
    left_out = [{kind: fitting.described(fold.clean(kind), fold.recogniser) for kind in _LEARNERS} for fold in folds]
    natives_by_fold = [fitting.described(natives, fold.recogniser) for fold in folds]
    degree_offset = fitting.fit_degree_offset(scorers, natives_by_fold, [own["rated"] for own in left_out])
    for scorer in scorers:
        scorer.degree_offset = degree_offset
    mean_scorer = export.MeanScorer(scorers)
    native_words = fitting.scored(fitting.described(natives, recognised.recognisers), mean_scorer)
    limits = fitting.fit_limits(native_words)
    validation = [
        ({kind: fitting.scored(words, scorer) for kind, words in learners.items()}, fitting.scored(own, scorer))
        for learners, own, scorer in zip(left_out, natives_by_fold, scorers, strict=True)
    ]
    annotated, rated = (_at_limits(validation, kind, FALSE_FLAGS) for kind in _LEARNERS)
    native_readings = pooling.readings_of([replace(word, limit=limits.different_above) for word in native_words])
    readings, totals = (pooling.readings_of(annotated), pooling.readings_of(rated, 10**6)), corpus.raters_totals(data)
    fitted = pooling.fit(readings[0], native_readings, readings[1], totals)

    save_fitted(out / "calibration" / "audio.json", limits)
    save_fitted(out / "calibration" / diagnosis.FITTED.name, fitted)
    export.write_scorers(mean_scorer, examples[0][0].descriptions.shape[1], out / scoring.WEIGHTS.name)
    export.write_verifier(verifier, out / verification.WEIGHTS.name)

    tables: list[Iterable[Row]] = [
        figures.annotated_rows(annotated),
        figures.substitution_rows(annotated),
        _trade_off(validation),
        [_natives_held_out(native_words)],
        pooling.cross_validated(readings[0], native_readings, readings[1], totals),
    ]
    for table in tables:
        report("\n" + "\n".join(markdown(table)))


def _at_limits(validation: CrossValidation, kind: str, false_flags: float) -> list[ScoredWord]:
    """Each fold's words, at the limit with which its own networks flag that share of natives' words."""
    limits = [limit_for(natives, false_flags) for _, natives in validation]
    return [
        replace(word, limit=limit) for (own, _), limit in zip(validation, limits, strict=True) for word in own[kind]
    ]


def _trade_off(validation: CrossValidation) -> Iterator[Row]:
    for false_flags in _TRADE_OFF:
        annotated, rated = (_at_limits(validation, kind, false_flags) for kind in _LEARNERS)
        detection, passed = (
            figures.detection("", list(figures.marked_phones(annotated))),
            list(filter(figures.is_passed, rated)),
        )
        yield {
            "natives' words flagged": f"{false_flags:.1%}",
            "marked phones flagged": detection["flagged"],
            "flags on marked phones": detection["flags on marked phones"],
            "rated wrong words flagged": flagged_share(list(filter(figures.is_wrong, rated))),
            "passed words flagged": flagged_share(passed),
            "for the worst speaker": figures.worst_speaker(passed),
        }


def _natives_held_out(words: Sequence[ScoredWord]) -> Row:
    """Each reader's words, at a limit that is set on the other readers."""
    readers = sorted({word.speaker for word in words})
    limits = {own: limit_for([word for word in words if word.speaker != own], FALSE_FLAGS) for own in readers}
    held_out = [replace(word, limit=limits[word.speaker]) for word in words]
    return {
        "native-accents, each left out of the limit": len(readers),
        "words flagged": flagged_share(held_out),
        "for the worst reader": figures.worst_speaker(held_out),
    }
