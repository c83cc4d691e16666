"""The metrics against scikit-learn's, with ties, large offsets and labels of any kind."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics as peer
from sklearn.calibration import calibration_curve

from logitlab import logistic, metrics

pytestmark = pytest.mark.filterwarnings("error")
SEEDS = pytest.mark.parametrize("seed", range(5))


@SEEDS
@pytest.mark.parametrize("offset", [0, 1e15, 2**62])
def test_the_roc_curve_and_its_area_with_ties(seed, offset):
    rng = np.random.default_rng(seed)
    t = rng.integers(2, size=200)
    scores = rng.integers(8, size=200) + 2 * t
    curve = metrics.roc(np.array(["no", "yes"])[t], scores + offset)
    x, y, thresholds = peer.roc_curve(t, scores, drop_intermediate=False)
    assert_allclose(curve, [x, y, thresholds + offset])
    assert metrics.auc(t, scores + offset) == pytest.approx(peer.roc_auc_score(t, scores))


def test_the_area_of_ties_of_infinities_and_of_a_models_tables():
    assert metrics.auc([0, 1, 1], [3, 3, 3]) == 0.5
    assert metrics.auc([-1, -1, 1, 1], [-np.inf, np.inf, np.inf, 0]) == 0.625
    x, t = np.arange(6.0), [0, 0, 1, 0, 1, 1]
    model = logistic.fit(x, t)
    for scores in model.predict_proba(x), model.logits(x), x[:, None]:
        assert metrics.auc(t, scores) == pytest.approx(8 / 9)


@SEEDS
def test_counts_of_labels(seed):
    t, said = np.random.default_rng(seed).choice(list("abc"), (2, 50))
    said[0] = "d"
    assert metrics.confusion(t, said).classes.tolist() == list("abcd")
    assert_array_equal(metrics.confusion(t, said).counts, peer.confusion_matrix(t, said))
    assert metrics.accuracy(t, said[:, None]) == peer.accuracy_score(t, said)
    t, said = t == "a", 1 * (said == "a")
    assert metrics.precision(t, said) == pytest.approx(peer.precision_score(t, said))
    assert metrics.recall(t, said) == pytest.approx(peer.recall_score(t, said))


@SEEDS
def test_scores_of_probabilities(seed):
    rng = np.random.default_rng(seed)
    P, labels = rng.dirichlet(np.ones(3), 90), rng.choice(list("abc"), 90)
    assert metrics.log_loss(labels, P) == pytest.approx(peer.log_loss(labels, P))
    p, t = rng.integers(1, 16, 90) / 16, rng.integers(2, size=90)  # some lie on a bin's edge
    assert metrics.log_loss(t, p) == pytest.approx(peer.log_loss(t, p))
    assert metrics.brier(t, np.c_[1 - p, p]) == pytest.approx(peer.brier_score_loss(t, p))
    for bins in 4, 32:
        curve = metrics.calibration(t, p, bins)
        assert_allclose([curve.observed, curve.predicted], calibration_curve(t, p, n_bins=bins))
        assert curve.counts @ curve.observed == pytest.approx(t.sum())


def test_the_log_loss_is_never_clipped():
    assert metrics.log_loss([1, 0], [1e-300, 0]) == pytest.approx(150 * np.log(10))
    assert metrics.log_loss([1, 0], [0, 0]) == np.inf


def test_a_class_that_the_rows_lack_must_be_named():
    P = [[0.5, 0.25, 0.25], [0.25, 0.25, 0.5]]
    assert metrics.log_loss(["a", "c"], P, classes=["a", "b", "c"]) == pytest.approx(np.log(2))
    with pytest.raises(ValueError, match="classes=model.classes"):
        metrics.log_loss(["a", "c"], P)


@pytest.mark.parametrize(
    "function, arguments, cause",
    [
        (metrics.auc, ([1, 1], [0, 1]), "only one class"),
        (metrics.auc, ([0, 1, 2], [0, 1, 2]), "two classes"),
        (metrics.auc, ([0, 1], [0, np.nan]), "missing.*row 1"),
        (metrics.auc, ([0, 1], [0, 1, 2]), "2 rows but scores has 3"),
        (metrics.auc, ([0, 1], [[3, 1], [5, 2]]), "probabilities or logits"),
        (metrics.accuracy, ([], []), "no rows"),
        (metrics.accuracy, ([0, 1], ["0", "1"]), "different kinds"),
        (metrics.accuracy, ([0, 1], [0.2, 0.9]), "predicted looks like proportions"),
        (metrics.precision, ([0, 1], [0, 0]), "No row was called positive"),
        (metrics.recall, ([0, 0], [0, 1]), "No row is positive"),
        (metrics.log_loss, ([0, 1], [0.5, 1.5]), "between 0 and 1"),
        (metrics.log_loss, ([0, 1], [[0.3, 0.3]] * 2), "sums to 0.6"),
        (metrics.brier, ([0, 1, 2], np.eye(3)), "two classes"),
        (metrics.calibration, ([0, 1], [0.5, 0.5], 0), "bins"),
    ],
)
def test_bad_input_is_named(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)
