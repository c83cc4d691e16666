"""The lab runs on any table with only its one cell replaced, and agrees with scikit-learn."""

import ast
import contextlib
import io
import warnings
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from book import ROOT
from matplotlib.text import Text
from scipy.stats import binomtest, entropy
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.dummy import DummyClassifier
from sklearn.feature_selection import f_classif, f_regression
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from logitlab import datasets, mlp
from logitlab.activations import softmax
from logitlab.figures import LiveFigure, diagnostics, layers, panels
from logitlab.figures.style import book_style

CELLS = [c for c in nbformat.read(ROOT / "chapters/lab.ipynb", 4).cells if c.cell_type == "code"]
ODD_COLUMNS = [r"cost $\oops$", "<b>size</b>", "_a_b"]
ODD_LABELS = ["$^$", "<b>", "_low"]


def classes_from(z, rng):
    return (z + rng.gumbel(size=z.shape)).argmax(axis=1)


def table(X, t):
    return pd.DataFrame(X).add_prefix("x").assign(answer=t)


def two_class(rng):
    X = rng.normal(size=(160, 3))
    t = classes_from(X @ [[0, 2], [0, -1], [0, 0]], rng)
    return table(X * [1e-3, 1, 1e4] + [0, 1e6, 0], t).assign(site=rng.choice(["n", "s", "w"], 160))


def many_class(rng):
    """Twelve classes on thirty features, and a thirteenth with one row."""
    t = np.append(np.arange(119) % 12, 12)
    X = rng.normal(size=(120, 30)) + 0.7 * rng.normal(size=(13, 30))[t]
    return table(X, [f"a long name for class {k:02}" for k in t])


def separable(rng):
    x = rng.normal(size=60)
    return table(x + np.sign(x), np.where(x > 0, "yes", "no"))


def numeric(rng):
    """A curved target, with a constant column and a column that repeats another."""
    X = rng.normal(size=(200, 2))
    y = 500 + 30 * X[:, 0] + 20 * X[:, 1] ** 2 + rng.normal(0, 5, 200)
    return table(X, y).assign(same=0.1, double=2 * X[:, 0])


def odd_names(rng):
    X = rng.normal(size=(150, 3))
    frame = table(X, np.array(ODD_LABELS)[classes_from(X, rng)]).assign(twin=X[:, 0])
    return frame.rename(columns=dict(zip(["x0", "x1", "x2"], ODD_COLUMNS)))


def only_text(rng):
    shop = rng.integers(3, size=40)
    return pd.DataFrame({"shop": np.array(ODD_LABELS)[shop], "answer": shop + rng.normal(size=40)})


CLASSIFIED = [two_class, many_class, separable, odd_names]
NUMERIC = [numeric, only_text]


def run(frame, path, until="\0"):
    """Run the notebook's cells on this table, stopping at the first that mentions ``until``."""
    frame.to_csv(path, index=False)
    return run_file(path, "answer", {}, until)


def run_file(path, target, options, until):
    names, figures, printed = {}, {}, io.StringIO()
    with contextlib.redirect_stdout(printed), warnings.catch_warnings(action="error"):
        for cell in CELLS:
            source = cell.source
            if "parameters" in cell.metadata.get("tags", []):
                source = f"file, target, options = {str(path)!r}, {target!r}, {options!r}"
            elif {"exercise", "remove-cell"} & set(cell.metadata.get("tags", [])):
                continue
            if until in source:
                break
            *body, last = ast.parse(source).body
            if isinstance(last, ast.Expr):
                last = ast.parse(f"_ = {ast.unparse(last)}").body[0]
            exec(ast.unparse(ast.Module([*body, last], [])), names)
            if isinstance(shown := names.pop("_", None), LiveFigure):
                figures[shown.name] = shown
    return SimpleNamespace(**names, figures=figures, printed=printed.getvalue())


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    path = tmp_path_factory.mktemp("lab") / "table.csv"
    return cache(lambda kind: run(kind(np.random.default_rng(1)), path))


def drawn(figure, setting):
    """The texts on the figure at this setting, and its readout."""
    with book_style(), figure.scene.at(setting) as (_, readout):
        for panel in figure.scene.panels:
            panel.draw_without_rendering()
        return {t.get_text() for p in figure.scene.panels for t in p.findobj(Text)}, readout


def peer_of(result, *columns):
    """scikit-learn's model with the lab's penalty, fitted by a solver that the lab does not use."""
    rows = result.train.select(*columns) if columns else result.train
    last = LogisticRegression(C=1 / (len(rows.t) * result.l2), solver="newton-cg", tol=1e-9)
    return make_pipeline(StandardScaler(), last).fit(rows.X, rows.t)


def row_of(result, name):
    """The numbers in the first printed row that has this name."""
    lines = result.printed.splitlines()
    row = next(line for line in lines if line.startswith(f"{name}  "))
    return [float(cell) for cell in row.removeprefix(name).split()]


@pytest.mark.parametrize("kind", CLASSIFIED + NUMERIC)
def test_classes_are_fitted_and_scored_as_scikit_learn_does(lab, kind):
    result = lab(kind)
    train, (X, t) = result.train, (result.test.X, result.test.t)
    peer = peer_of(result)
    assert result.linear.predict_proba(result.test_std.X) == pytest.approx(
        peer.predict_proba(X), abs=1e-4
    )
    for name, model, inputs in [
        ("linear", peer, X),
        ("one feature", peer_of(result, result.best), result.test.select(result.best).X),
        ("baseline", DummyClassifier().fit(train.X, train.t), X),
    ]:
        loss = metrics.log_loss(t, model.predict_proba(inputs), labels=model.classes_)
        assert row_of(result, name)[1] == pytest.approx(loss, abs=0.001)
        if name != "baseline":  # whose classes may tie
            assert row_of(result, name)[2] == pytest.approx(model.score(inputs, t), abs=0.001)
    assert row_of(result, "network")[1] < row_of(result, "baseline")[1]
    assert "to a thousandth: True" in result.printed


def test_the_best_single_feature_is_the_one_with_the_largest_weight(lab):
    assert lab(two_class).best == "x0"


@pytest.mark.parametrize("kind", NUMERIC)
def test_a_quantity_is_cut_at_its_median_for_the_main_road_and_the_reader_is_told(lab, kind):
    result = lab(kind)
    over = result.table.t > np.median(result.table.t)
    assert np.array_equal(result.data.t == result.classes[1], over)
    assert "The target is a quantity." in result.printed
    assert "The target is a quantity." not in lab(two_class).printed


def test_a_quantity_that_is_mostly_at_its_greatest_still_makes_two_classes(lab):
    result = lab(numeric)
    capped = replace(result.table, t=np.minimum(result.table.t, 480))
    assert np.array_equal(np.char.startswith(result.as_classes(capped).t, "over"), capped.t == 480)


@pytest.mark.parametrize("kind", NUMERIC)
def test_a_quantity_is_fitted_and_scored_as_scikit_learn_does(lab, kind):
    result = lab(kind)
    table, train, test = result.table, result.a, result.b
    assert result.amounts is table
    predicted = LinearRegression().fit(train.X, train.t).predict(test.X)
    for name, guess in [("linear", predicted), ("baseline", np.full(len(test.t), train.t.mean()))]:
        error = metrics.root_mean_squared_error(test.t, guess)
        assert f"{name:9} typical error {error:.3g}" in result.printed
    middling = LinearRegression().fit(table.X, table.t).predict([np.median(table.X, axis=0)])
    assert f"at its median: {middling[0]:.4g}" in result.printed


@pytest.mark.parametrize(("kind", "peer"), [(two_class, sm.Logit), (only_text, sm.OLS)])
def test_the_weights_and_their_standard_errors_are_statsmodels(lab, kind, peer):
    result = lab(kind)
    rows, which = (result.train_std, 1) if kind is two_class else (result.a_std, -1)
    fit = peer(rows.t, sm.add_constant(rows.X)).fit(disp=0)
    table = result.printed.split("standard error\n")[which].splitlines()
    printed = [line.split()[-2:] for line in table[: len(result.names)]]
    expected = np.column_stack([fit.params, fit.bse])[1:]
    assert np.array(printed, dtype=float) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("kind", CLASSIFIED)
def test_the_entropy_is_the_baselines_loss_and_the_rows_are_sorted_by_their_own(lab, kind):
    result = lab(kind)
    expected = entropy(np.unique(result.train.t, return_counts=True)[1])
    assert f"entropy of the target: {expected:.3f}" in result.printed
    assert row_of(result, "baseline")[0] == pytest.approx(expected, rel=0.01)
    doubts = np.sort(entropy(peer_of(result).predict_proba(result.test.X), axis=1))
    for name, third in zip(["surest", "middling", "least sure"], np.array_split(doubts, 3)):
        assert row_of(result, name)[0] == pytest.approx(third.mean(), abs=0.006)


@pytest.mark.parametrize("kind", [two_class, many_class])
def test_the_threshold_and_its_curve_are_scikit_learns(lab, kind):
    result = lab(kind)
    peer, is_wanted = peer_of(result), result.test.t == result.wanted
    p = peer.predict_proba(result.test.X)[:, list(peer.classes_).index(result.wanted)]
    (_, false), (missed, _) = metrics.confusion_matrix(is_wanted, p >= 0.2)
    assert row_of(result, "by the costs") == [missed, false, 4 * missed + false]
    texts, readout = drawn(result.figures["lab-threshold"], [4])
    assert readout == f"Missed: {missed}. False alarms: {false}. Cost: {4 * missed + false}."
    assert f"area {metrics.roc_auc_score(is_wanted, p):.2f}" in texts


def test_there_is_no_curve_for_test_rows_of_one_class():
    assert diagnostics.threshold(np.array([0.2, 0.7]), np.array([True, True]), 4) is None


def test_a_new_row_is_predicted_from_the_whole_table(lab):
    result = lab(two_class)
    data, rows = result.data, np.tile(np.median(result.data.X, axis=0), (2, 1))
    rows[1, 0] = data.X[:, 0].max()
    peer = peer_of(SimpleNamespace(train=data, l2=result.l2))
    assert result.forecasts == pytest.approx(peer.predict_proba(rows), abs=1e-4)


def test_the_network_finds_a_curve_that_the_line_misses(lab):
    squares = lab(numeric).squares
    assert squares["network"].mean() < squares["linear"].mean() / 2


def test_the_untidy_table_is_the_penguins_with_the_faults_that_the_solution_names():
    file, options = datasets.path("penguins_untidy"), {}
    for name, value in ("case", "merge"), ("missing", "drop"):
        with pytest.raises(ValueError, match=f"{name}="):
            datasets.read_csv(file, "sex", **options)
        options[name] = value
    careless = run_file(file, "sex", options, until="margin")
    assert row_of(careless, "linear")[2] == 1 and row_of(careless, "body_mass_g")[2] == 99999
    assert "Column 'ring=white' is enough" in careless.printed.replace("\n", " ")

    options |= {"na_values": [99999], "drop": ["ring"]}
    result = run_file(file, "sex", options, until="final =")
    real = datasets.read_csv(datasets.path("penguins"), "sex", missing="drop")
    assert set(zip(map(tuple, result.data.X), result.data.t)) < set(zip(map(tuple, real.X), real.t))
    report = next(cell.source for cell in CELLS if "an-untidy-table" in cell.source)
    losses, wrong = result.every, np.sum(result.linear.predict(result.test_std.X) != result.test.t)
    for words in [
        f"{len(result.data.t)} penguins",
        f"{len(result.data.dropped_rows)} birds",
        f"about {losses.mean():.2f} on unseen rows (from {losses.min():.2f} to {losses.max():.2f}",
        f"scored {row_of(result, 'one feature')[1]:.3f}",
        f"{wrong} of the {len(result.test.t)} test birds",
    ]:
        assert words in report


def test_what_is_wrong_with_a_table_is_said(lab):
    assert "separable (complete separation)" in lab(separable).printed
    assert "Column 'x0' is enough" in lab(separable).printed.replace("\n", " ")
    assert lab(two_class).weights is not None and lab(separable).weights is None
    assert row_of(lab(many_class), "a long name for class 12") == [1, 0]
    assert "not unique" in lab(numeric).printed
    assert "not unique" in lab(odd_names).printed


def test_no_choice_depends_on_the_held_out_rows(lab, tmp_path):
    before, frame = lab(two_class), two_class(np.random.default_rng(1))
    held = np.isin(before.data.column("x0"), before.test.column("x0"))
    frame.loc[held, ["x0", "x1", "x2"]] *= -3
    after = run(frame, tmp_path / "changed.csv", until="diagnostics.errors")
    assert row_of(after, "linear") != row_of(before, "linear")
    assert (after.tried, after.columns) == (before.tried, before.columns)
    assert np.array_equal(after.linear.weights, before.linear.weights)
    assert np.array_equal(after.network.network.theta, before.network.network.theta)


@pytest.mark.parametrize("kind", [two_class, many_class, only_text])
def test_the_picker_fits_the_columns_that_were_picked(lab, kind):
    result = lab(kind)
    for setting in [(0, 0), (1, 0), (0, len(result.columns) - 1)]:
        names = list(dict.fromkeys(result.columns[i] for i in setting))
        peer, rows = peer_of(result, *names), result.test.select(*names)
        expected = f"{np.sum(peer.predict(rows.X) == rows.t)} of {len(rows.t)} right"
        _, readout = drawn(result.figures["lab-regions"], setting)
        assert readout.partition(";")[0].endswith(f" {expected}")


@pytest.mark.parametrize("setting", [(0, 1), (1, 0)])
def test_a_row_lies_in_the_region_of_its_predicted_class(lab, setting):
    result = lab(two_class)
    names = [result.columns[i] for i in setting]
    X = result.test.select(*names).X
    p = peer_of(result, *names).predict_proba(X)[:, 0]
    with book_style(), result.figures["lab-regions"].scene.at(setting) as (added, _):
        inside = added[0][0].collections[0].get_paths()[0].contains_points(X)
    clear = abs(p - 0.5) > 0.01
    assert np.array_equal(inside[clear], p[clear] > 0.5)


def test_the_readers_names_stay_text(lab):
    result = lab(odd_names)
    texts = set()
    for i in range(len(result.columns)):
        texts |= drawn(result.figures["lab-look"], [i])[0]
    labels = {label.replace("$", r"\$") for label in ODD_LABELS}
    assert {name.replace("$", r"\$") for name in ODD_COLUMNS} | labels <= texts
    assert labels <= drawn(result.figures["lab-errors"], [0])[0]
    assert labels <= drawn(result.figures["lab-regions"], [0, 1])[0]
    for figure in result.figures.values():
        words = figure.caption + figure.alt + drawn(figure, figure.scene.start)[1]
        assert not any(name in words for name in ODD_COLUMNS + ODD_LABELS)


@pytest.mark.parametrize("kind", [two_class, many_class])
def test_confusion_and_calibration_are_scikit_learns(lab, kind):
    result = lab(kind)
    model, X, t = result.linear, result.test_std.X, result.test_std.t
    classes, p = model.classes, model.predict_proba(X)
    expected = metrics.confusion_matrix(t, model.predict(X), labels=classes)
    assert np.array_equal(diagnostics.confusion(classes, t, model.predict(X)), expected)
    pairs = (t == classes[1], p[:, 1]) if len(classes) == 2 else (t[:, None] == classes, p)
    share, forecast = calibration_curve(*map(np.ravel, pairs), n_bins=5)
    *ours, counts = diagnostics.calibration(classes, t, p)
    np.testing.assert_allclose(ours, [forecast, share])
    with book_style(), result.figures["lab-errors"].scene.at([0]) as (added, _):
        bars = next(a for a in added[1] if hasattr(a, "get_segments")).get_segments()
    for bar, k, n in zip(bars, share * counts, counts, strict=True):
        interval = binomtest(round(k), n).proportion_ci(method="wilson")
        assert bar[:, 1] == pytest.approx(tuple(interval), abs=1e-3)


@pytest.mark.parametrize(
    ("data", "score"), [(datasets.penguins(), f_classif), (datasets.longley(), f_regression)]
)
def test_columns_are_offered_in_the_order_of_their_f_statistic(data, score):
    order = np.argsort(-score(data.X, data.t)[0])
    assert diagnostics.telling_columns(data) == [data.feature_names[j] for j in order]


@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
def test_a_network_has_a_logit_for_each_class(output):
    flights = datasets.challenger()
    model = mlp.fit(flights.X, flights.t, 3, output=output, epochs=2)
    assert model.logits(flights.X).shape == (23, 2)
    assert softmax(model.logits(flights.X)) == pytest.approx(model.predict_proba(flights.X))


@pytest.mark.parametrize("name", ["lab-look", "lab-regions"])
def test_a_class_is_drawn_as_one_path_with_a_mark_for_each_row(lab, name):
    result = lab(two_class)
    scene, rows = result.figures[name].scene, result.train if name == "lab-look" else result.test
    with book_style(), scene.at(scene.start) as (added, _):
        documents = [layers.draw(scene.panels[0], [marks]) for marks in added[0][0].lines]
    for label, document in zip(result.classes, documents, strict=True):
        assert document.count("<path") == 1 and "<use" not in document
        assert document.count("M ") == np.sum(rows.t == label)


def test_tied_values_are_spread_but_stay_nearest_their_own():
    bands, measured = np.repeat([1.0, 2.0, 5.0], 50), np.arange(100.0)
    spread = panels.spread_ties(bands)
    assert len(set(spread)) == len(bands) and np.array_equal(spread.round(), bands)
    assert np.array_equal(panels.spread_ties(measured), measured)


def test_an_unknown_column_is_refused_at_once():
    with pytest.raises(ValueError, match="no feature 'beak'"):
        diagnostics.look(datasets.penguins(), ["body_mass_g", "beak"])
