"""The lab runs on any table with only its one cell replaced, and agrees with scikit-learn."""

import ast
import contextlib
import io
import re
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
from exercise_sets import exercises_in
from matplotlib.text import Text
from scipy.stats import entropy, sem
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from logitlab import canvas, charts, datasets, least_squares, logistic, mlp
from logitlab.activations import softmax
from logitlab.drawings.lab import threshold_between
from logitlab.figures import LiveFigure, diagnostics, layers, panels, style
from logitlab.figures.style import book_style
from logitlab.lab import (
    as_classes,
    fit_baseline,
    fit_linear,
    groups_along,
    new_row,
    pool,
    print_weights,
    rounded,
    telling_columns,
)
from logitlab.page.output import Output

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
            if isinstance(shown := names.pop("_", None), LiveFigure | charts.Chart):
                figures[shown.name] = shown
    names["classes"] = np.unique(names["data"].t)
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


def plotted(panel, pen):
    """The lines that a chart's panel has in this pen, read back into the data's units."""
    points = np.array(next(one.lines for one in panel.strokes[::-1] if one.pen == pen))
    shares = (points - [panel.left, panel.bottom]) / [
        panel.right - panel.left,
        panel.top - panel.bottom,
    ]
    ends = np.array([panel.xlim, panel.ylim]).T
    return ends[0] + shares * (ends[1] - ends[0])


def words_on(chart):
    return {label.text for panel in chart.panels for label in panel.labels}


def peer_of(rows, l2=0.001):
    """scikit-learn's model with the lab's penalty, fitted by a solver that the lab does not use."""
    last = LogisticRegression(C=1 / (len(rows.t) * l2), solver="newton-cg", tol=1e-9)
    return make_pipeline(StandardScaler(), last).fit(rows.X, rows.t)


def peer_loss(peer, rows):
    return metrics.log_loss(rows.t, peer.predict_proba(rows.X), labels=peer.classes_)


def peer_penalty(rows):
    def loss(l2):
        return sum(len(b.t) * peer_loss(peer_of(a, l2), b) for a, b in rows.folds(3))

    return min([1, 0.1, 0.01, 0.001, 0.0001], key=loss)


def peer_forecasts(name, train, test):
    if name == "baseline":
        return DummyClassifier().fit(train.X, train.t).predict_proba(test.X)
    if name == "linear":
        return peer_of(train, peer_penalty(train)).predict_proba(test.X)
    alone = [train.select(column) for column in train.feature_names]
    best = min(alone, key=lambda rows: peer_loss(peer_of(rows), rows))
    return peer_of(best).predict_proba(test.select(*best.feature_names).X)


def said(result):
    """What was printed, with its lines joined and its spaces single."""
    return " ".join(result.printed.split())


def row_of(result, name):
    """The numbers in the first printed row that has this name."""
    lines = result.printed.splitlines()
    row = next(line for line in lines if line.startswith(f"{name}  "))
    return [float(cell) for cell in row.removeprefix(name).split()]


@pytest.mark.parametrize("kind", CLASSIFIED + NUMERIC)
def test_classes_are_fitted_and_scored_as_scikit_learn_does(lab, kind):
    result = lab(kind)
    folds = result.data.folds(5)
    t = np.concatenate([test.t for _, test in folds])
    for name in ["linear", "one feature", "baseline"]:
        p = np.vstack([peer_forecasts(name, train, test) for train, test in folds])
        assert result.results[name].p == pytest.approx(p, abs=1e-4)
        line = re.search(rf"^{name} +loss (\S+) +right (\d+)%", result.printed, re.MULTILINE)
        loss = metrics.log_loss(t, p, labels=result.classes)
        assert float(line[1]) == pytest.approx(loss, abs=0.001)
        if name != "baseline":  # whose classes may tie
            assert line[2] == f"{100 * metrics.accuracy_score(t, result.classes[p.argmax(1)]):.0f}"
    assert result.results["stopped"].loss < result.results["baseline"].loss
    assert "to a thousandth: True" in result.printed


@pytest.mark.parametrize("kind", [two_class, many_class, numeric])
def test_each_row_is_held_out_once_and_each_class_is_dealt_evenly(lab, kind):
    rows = lab(kind).table
    folds, ids = rows.folds(5), rows.column("x0")
    for train, test in folds:
        assert sorted([*train.column("x0"), *test.column("x0")]) == sorted(ids)
        assert not rows.categorical or set(train.t) == set(rows.t)
    held = np.concatenate([test.column("x0") for _, test in folds])
    assert sorted(held) == sorted(ids[:-1] if kind is many_class else ids)
    for label in set(rows.t) if rows.categorical else []:
        assert np.ptp([np.sum(test.t == label) for _, test in folds]) <= 1


def test_a_fold_is_filled_from_its_training_rows(tmp_path):
    (tmp_path / "gap.csv").write_text("x,y\n,a\n1,a\n2,b\n4,a\n8,b\n16,b\n32.5,a\n")
    rows = datasets.read_csv(tmp_path / "gap.csv", "y", missing="fill")
    for train, test in rows.folds(3):
        filled = [*train.X[train.filled["x"], 0], *test.X[test.filled["x"], 0]]
        assert filled == [np.median(train.X[~train.filled["x"]])]
    with pytest.raises(ValueError, match="7 rows to hold out cannot make 8 folds"):
        rows.folds(8)


def test_the_paired_gain_is_printed_and_drawn_with_two_standard_errors(lab):
    result = lab(two_class)
    gain = result.results["one feature"].losses - result.results["linear"].losses
    margin = 2 * sem(gain, ddof=0)
    assert f"linear gains on one feature: {gain.mean():.3f} ± {margin:.3f}" in result.printed
    scores, gains = result.figures["lab-comparison"].panels
    bar = plotted(gains, charts.LUCK)[1, :, 0]
    assert bar == pytest.approx([gain.mean() - margin, gain.mean() + margin], abs=1e-4)
    by_fold = [peer_loss(peer_of(a, peer_penalty(a)), b) for a, b in result.data.folds(5)]
    assert plotted(scores, charts.MODELS[2])[0, :, 1] == pytest.approx(by_fold, abs=1e-3)


def test_the_best_single_feature_is_the_one_with_the_largest_weight(lab):
    assert lab(two_class).strongest == "x0"


@pytest.mark.parametrize("kind", NUMERIC)
def test_a_quantity_is_cut_at_its_median_for_the_main_road_and_the_reader_is_told(lab, kind):
    result = lab(kind)
    over = result.table.t > np.median(result.table.t)
    assert np.array_equal(result.data.t == result.classes[1], over)
    assert "The target is a quantity." in result.printed and result.wanted.startswith("over")
    assert "The target is a quantity." not in lab(two_class).printed


def test_a_quantity_that_is_mostly_at_its_greatest_still_makes_two_classes(lab):
    result = lab(numeric)
    capped = replace(result.table, t=np.minimum(result.table.t, 480))
    assert np.array_equal(np.char.startswith(as_classes(capped).t, "over"), capped.t == 480)


@pytest.mark.parametrize("kind", NUMERIC)
def test_a_quantity_is_fitted_and_scored_as_scikit_learn_does(lab, kind):
    result = lab(kind)
    table, folds = result.table, result.table.folds(5)
    assert result.amounts is table
    t = np.concatenate([test.t for _, test in folds])
    for name, peer in [("linear", LinearRegression()), ("baseline", DummyRegressor())]:
        guess = np.concatenate([peer.fit(a.X, a.t).predict(b.X) for a, b in folds])
        error = metrics.root_mean_squared_error(t, guess)
        assert f"\n{name:9} {error:.3g}\n" in result.printed
    middling = LinearRegression().fit(table.X, table.t).predict([np.median(table.X, axis=0)])
    assert f"answer at every median: {middling[0]:.4g}" in result.printed


@pytest.mark.parametrize(("kind", "peer"), [(two_class, sm.Logit), (only_text, sm.OLS)])
def test_the_weights_and_their_standard_errors_are_statsmodels(lab, kind, peer):
    result = lab(kind)
    rows, which = (result.data, 1) if kind is two_class else (result.amounts, -1)
    t = rows.t == result.wanted if kind is two_class else rows.t
    fit = peer(t, sm.add_constant(StandardScaler().fit_transform(rows.X))).fit(disp=0)
    table = result.printed.split("standard error\n")[which].splitlines()
    printed = [line.split()[-2:] for line in table[: len(rows.feature_names)]]
    expected = np.column_stack([fit.params, fit.bse])[1:]
    assert np.array(printed, dtype=float) == pytest.approx(expected, rel=0.01)


def test_among_several_classes_the_weights_are_for_the_wanted_one_against_the_rest(capsys):
    birds = datasets.penguins().select("bill_length_mm", "bill_depth_mm")
    Z = sm.add_constant(StandardScaler().fit_transform(birds.X))
    fit = sm.Logit(birds.t == "Chinstrap", Z).fit(disp=0)
    expected = np.column_stack([fit.params, fit.bse])[1:]
    assert print_weights(birds, "Chinstrap") == pytest.approx(expected, rel=1e-4)
    assert "Towards Chinstrap:" in capsys.readouterr().out


@pytest.mark.parametrize("kind", CLASSIFIED)
def test_the_entropy_is_the_baselines_loss_and_the_rows_are_sorted_by_their_own(lab, kind):
    result = lab(kind)
    expected = entropy(np.unique(result.data.t, return_counts=True)[1])
    assert fit_baseline(result.data).losses(result.data).mean() == pytest.approx(expected)
    doubts = np.sort(entropy(result.record.p, axis=1))
    for name, third in zip(["surest", "middling", "least sure"], np.array_split(doubts, 3)):
        assert row_of(result, name)[0] == pytest.approx(third.mean(), abs=0.006)


@pytest.mark.parametrize("kind", [two_class, many_class])
def test_the_threshold_and_its_curve_are_scikit_learns(lab, kind):
    result = lab(kind)
    is_wanted = result.record.truth == result.wanted
    p = result.record.p[:, list(result.classes).index(result.wanted)]
    (_, false), (missed, _) = metrics.confusion_matrix(is_wanted, p >= 0.2)
    precision, recall = (
        f(is_wanted, p >= 0.2) for f in (metrics.precision_score, metrics.recall_score)
    )
    assert f"{result.wanted}: precision {precision:.0%}, recall {recall:.0%}" in result.printed
    assert result.record.mistakes(result.wanted, 0.2) == (missed, false)
    for position, name in enumerate(["network", "linear"]):
        flagged = result.results[name].probability_of(result.wanted) >= 0.2
        (_, false), (missed, _) = metrics.confusion_matrix(is_wanted, flagged)
        cost = 4 * missed + false
        assert f" {name} {missed} {false} {cost} " in said(result)
        _, readout = drawn(result.figures["lab-threshold"], [4, position])
        assert readout == f"Missed: {missed}. False alarms: {false}. Cost: {cost}."
    area = metrics.roc_auc_score(is_wanted, p)
    assert f"area {area:.2f}" in words_on(result.figures["lab-roc"])
    curve = plotted(result.figures["lab-roc"].panels[0], charts.CURVE)[0]
    assert metrics.auc(*curve.T) == pytest.approx(area, abs=1e-3)


def test_the_groups_and_the_worst_rows_are_those_of_the_pooled_forecasts(lab):
    result = lab(two_class)
    folds, k = result.data.folds(5), list(result.classes).index(result.wanted)
    x = np.concatenate([test.column("x0") for _, test in folds])
    t = np.concatenate([test.t for _, test in folds])
    p = np.vstack([peer_forecasts("linear", train, test) for train, test in folds])[:, k]
    rows = pd.DataFrame({"p": p, "came": t == result.wanted, "variance": p * (1 - p)})
    promised, happened, variance = rows.groupby(pd.qcut(x, 5), observed=True).mean().to_numpy().T
    margin = 2 * np.sqrt(variance / 32)
    panel = charts.by_feature(result.results["linear"], "x0", result.wanted).panels[0]
    assert plotted(panel, charts.HAPPENED)[:, 0, 1] == pytest.approx(happened, abs=1e-3)
    bars = np.clip([promised - margin, promised + margin], 0, 1).T
    assert plotted(panel, charts.LUCK)[:, :, 1] == pytest.approx(bars, abs=1e-3)
    worst = np.argsort(-result.record.losses)[:5]
    printed = re.findall(r"^x0 (.*)", result.printed, re.MULTILINE)[-1].split()
    assert np.array(printed, dtype=float) == pytest.approx(x[worst], rel=1e-5)


@pytest.fixture(scope="module")
def voters():
    return run_file(datasets.path("election"), "vote", {}, until="untidy_file")


def test_what_the_prose_says_of_the_voters_is_so(voters):
    for words in [
        "right 90% held out: right 72%",
        "0 to 0.2 468 14 ± 7 95",
        "301 ± 7 215",
        "178 ± 8 165",
        "baseline 0 551 551 network 95 178 558 linear 25 252 352",
        "stopped 43 192 364",
        "precision 59%, recall 94%",
    ]:
        assert words in said(voters)
    assert voters.chosen == "linear" and 0.2 < voters.final.forecast(voters.person)[0, 1] < 0.5
    linear = voters.record
    kept = linear.promises("Dole", linear.levels("Dole")[0])
    assert list(abs(kept.happened - kept.promised) < kept.margin) == [True] * 5
    costs = np.array([linear.mistakes("Dole", k / 20) for k in range(21)]) @ [4, 1]
    assert abs(costs.argmin() - 4) <= 1
    kept = linear.promises("Dole", groups_along(linear.rows, "left_right")[0])
    assert kept.rows[-1] == 34 and kept.happened[-1] < kept.promised[-1] - kept.margin[-1]


@pytest.mark.parametrize("deal", [1, 2, 3])
def test_the_networks_fault_and_its_mend_do_not_depend_on_the_deal(voters, deal):
    long, stopped = (
        pool([method(train).test_on(test) for train, test in voters.data.folds(5, deal)])
        for method in (voters.network, voters.stopped_early)
    )
    assert stopped.loss < voters.results["baseline"].loss < long.loss
    costs = np.array([record.mistakes("Dole", 0.2) for record in (long, stopped)]) @ [4, 1]
    assert costs[1] < 0.75 * costs[0]


def test_the_table_of_promises_is_the_check_that_the_reader_writes(voters):
    (found,) = exercises_in(ROOT / "chapters/lab.ipynb", "check-a-promise")
    p = voters.results["network"].probability_of("Dole")
    for low, high in (0, 0.2), (0.4, 0.6):
        promised, margin, count = found.exercise.answer.solution(p, voters.is_wanted, low, high)
        assert f" {promised:.0f} ± {margin:.0f} {count} " in said(voters)


@pytest.mark.parametrize("kind", CLASSIFIED + NUMERIC)
def test_the_final_model_is_from_the_method_with_the_least_loss(lab, kind):
    result = lab(kind)
    assert result.record.loss == min(record.loss for record in result.results.values())
    again = result.cross_validate(result.methods[result.chosen], result.data)
    assert np.array_equal(again.p, result.record.p)


def test_a_new_row_is_at_the_medians_but_for_the_values_given(lab):
    data = lab(two_class).data
    medians = np.median(data.X, axis=0)
    assert np.array_equal(lab(two_class).person.X[0], medians)
    assert list(new_row(data, {"x0": 7}).X[0]) == [7, *medians[1:]]
    with pytest.raises(ValueError, match="no feature 'age'"):
        new_row(data, {"age": 30})
    with pytest.raises(ValueError, match="'site' became the indicators .'site=s', 'site=w'"):
        new_row(data, {"site": "s"})


def test_a_band_is_named_by_its_ends_and_a_price_is_written_out(voters):
    assert {"1–12", "13–16"} <= words_on(voters.figures["lab-look"])
    assert canvas.numerals([50000, 200000]) == ["50000", "200000"]
    assert rounded(29712.5) == "29700"


def test_the_network_finds_a_curve_that_the_line_misses(lab):
    squares = lab(numeric).squares
    assert squares["network"].mean() < squares["linear"].mean() / 2


def test_the_untidy_table_is_the_penguins_with_the_faults_that_the_solution_names(capsys):
    file, options = datasets.path("penguins_untidy"), {}
    for name, value in ("case", "merge"), ("missing", "drop"):
        with pytest.raises(ValueError, match=f"{name}="):
            datasets.read_csv(file, "sex", **options)
        options[name] = value
    careless = run_file(file, "sex", options, until="charts.comparison")
    assert careless.results["linear"].accuracy == 1
    assert row_of(careless, "body_mass_g")[2] == 99999
    print_weights(careless.data)
    assert "Column 'ring=white' is enough" in " ".join(capsys.readouterr().out.split())

    options |= {"na_values": [99999], "drop": ["ring"]}
    result = run_file(file, "sex", options, until="untidy_file")
    assert result.results["stopped"].loss > result.results["linear"].loss
    real = datasets.read_csv(datasets.path("penguins"), "sex", missing="drop")
    assert set(zip(map(tuple, result.data.X), result.data.t)) < set(zip(map(tuple, real.X), real.t))
    report = "".join(cell.source for cell in CELLS if "untidy-" in cell.source)
    wrong = np.sum(result.results["linear"].guesses != result.results["linear"].truth)
    for words in [
        f"Number({len(careless.data.dropped_rows)},",
        f"Number({len(careless.data.t) - len(result.data.t)},",
        f"Number({wrong},",
        f"{len(result.data.t)} penguins",
        f"{len(result.data.dropped_rows)} birds",
        f"a loss of {result.results['linear'].loss:.3f}",
        f"costs {result.results['baseline'].losses.mean():.3f}",
        f"scores {result.results['one feature'].losses.mean():.3f}",
        f"{wrong} of the {len(result.data.t)} birds",
    ]:
        assert words in report


def test_what_is_wrong_with_a_table_is_said(lab):
    assert "separable (complete separation)" in said(lab(separable))
    assert "Column 'x0' is enough" in said(lab(separable))
    assert lab(two_class).weights is not None and lab(separable).weights is None
    assert "a long name for class 12 1 " in said(lab(many_class))
    assert "never tested" in said(lab(many_class))
    assert "not unique" in said(lab(numeric))
    assert "not unique" in said(lab(odd_names))


def test_no_choice_depends_on_the_held_out_rows(lab, tmp_path):
    before, frame = lab(two_class), two_class(np.random.default_rng(1))
    first = before.data.folds(5)[0][1]
    frame.loc[np.isin(before.data.column("x0"), first.column("x0")), ["x0", "x1", "x2"]] *= -3
    after = run(frame, tmp_path / "changed.csv", until="chosen =")
    assert after.results["linear"].losses.mean() != before.results["linear"].loss
    changed = after.data.folds(5)[0][1]
    for name, method in before.methods.items():
        unmoved = method(before.data.folds(5)[0][0])
        assert np.array_equal(unmoved.forecast(changed), after.results[name].p[: len(first.t)])


@pytest.mark.parametrize("kind", [two_class, many_class, only_text])
def test_the_picker_fits_the_columns_that_were_picked(lab, kind):
    result = lab(kind)
    for setting in [(0, 0), (1, 0), (0, len(result.columns) - 1)]:
        names = list(dict.fromkeys(result.columns[i] for i in setting))
        train, rows = (part.select(*names) for part in result.data.folds(5)[0])
        peer = peer_of(train)
        expected = f"{np.sum(peer.predict(rows.X) == rows.t)} of {len(rows.t)} right"
        _, readout = drawn(result.figures["lab-regions"], (*setting, 0))
        assert readout.partition(";")[0].endswith(f" {expected}")


@pytest.mark.parametrize("setting", [(0, 1), (1, 0)])
def test_a_row_lies_in_the_region_of_its_predicted_class(lab, setting):
    result = lab(two_class)
    names = [result.columns[i] for i in setting]
    train, test = (part.select(*names) for part in result.data.folds(5)[0])
    X = test.X
    p = peer_of(train).predict_proba(X)[:, 0]
    with book_style(), result.figures["lab-regions"].scene.at((*setting, 0)) as (added, _):
        inside = added[0][0].collections[0].get_paths()[0].contains_points(X)
    clear = abs(p - 0.5) > 0.01
    assert np.array_equal(inside[clear], p[clear] > 0.5)


def test_the_readers_names_stay_text(lab):
    result = lab(odd_names)
    labels = {label.replace("$", r"\$") for label in ODD_LABELS}
    assert labels <= drawn(result.figures["lab-regions"], [0, 1, 0])[0]
    assert "forecast for <b>" in drawn(threshold_between(result.results, "<b>", 4), [4, 0])[0]
    chart = charts.by_feature(result.record, ODD_COLUMNS[0], "$^$")
    assert {ODD_COLUMNS[0], "share of $^$"} <= drawn(chart.as_figure(), [])[0]  # not valid maths
    for figure in result.figures.values():
        assert not any(name in figure.caption + figure.alt for name in ODD_COLUMNS + ODD_LABELS)


@pytest.mark.parametrize("kind", CLASSIFIED + NUMERIC)
def test_every_chart_of_every_table_stays_inside_its_panels(lab, kind):
    drawn_here = [one for one in lab(kind).figures.values() if isinstance(one, charts.Chart)]
    assert len(drawn_here) >= 6
    for panel in (panel for chart in drawn_here for panel in chart.panels):
        points = [point for stroke in panel.strokes for line in stroke.lines for point in line]
        points = np.array(points + [[label.x, label.y] for label in panel.labels])
        assert np.all((points >= 0) & (points <= [canvas.WIDTH, panel.height]))


def test_charts_have_the_books_width_and_colours():
    assert pytest.approx(72 * style.PANEL_WIDTH) == canvas.WIDTH
    for name in ["BLUE", "ORANGE", "GREEN", "PURPLE", "GREY", "INK"]:
        assert getattr(canvas, name) == getattr(style, name)


def test_the_page_draws_only_so_many_charts_from_one_cell(lab):
    events = []
    Output(events.append).display(*[lab(two_class).figures["lab-roc"]] * 100)
    assert 10 < sum("chart" in event for event in events) <= 20
    assert {"text": "<chart lab-roc>\n"} in events


@pytest.mark.parametrize("fit", [logistic.fit, least_squares.fit])
@pytest.mark.parametrize("names", [["a"], ["a", "a"]])
def test_a_fit_wants_one_name_for_each_column(fit, names):
    with pytest.raises(ValueError, match="each of 2 columns a name of its own"):
        fit(np.eye(2), [0, 1], names=names)


@pytest.mark.parametrize("kind", [two_class, many_class])
def test_confusion_and_calibration_are_scikit_learns(lab, kind):
    result = lab(kind)
    classes, t, p = result.classes, result.record.truth, result.record.p
    expected = metrics.confusion_matrix(t, classes[p.argmax(axis=1)], labels=classes)
    assert np.array_equal(result.record.confusion(), expected)
    p = result.results["linear"].p[:, list(classes).index(result.wanted)]
    share, forecast = calibration_curve(t == result.wanted, p, n_bins=5)
    dots = plotted(result.figures["lab-errors"].panels[1], charts.HAPPENED)[:, 0]
    assert dots == pytest.approx(np.column_stack([forecast, share]), abs=1e-3)


def test_columns_are_offered_in_the_order_of_their_f_statistic():
    data = datasets.penguins()
    order = np.argsort(-f_classif(data.X, data.t)[0])
    assert telling_columns(data) == [data.feature_names[j] for j in order]


@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
def test_a_network_has_a_logit_for_each_class(output):
    flights = datasets.challenger()
    model = mlp.fit(flights.X, flights.t, 3, output=output, epochs=2)
    assert model.logits(flights.X).shape == (23, 2)
    assert softmax(model.logits(flights.X)) == pytest.approx(model.predict_proba(flights.X))


def test_a_class_is_drawn_as_one_path_with_a_mark_for_each_row(lab):
    result = lab(two_class)
    rows, scene = result.data.folds(5)[0][1], result.figures["lab-regions"].scene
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


def test_an_unknown_column_or_class_is_refused_at_once():
    birds = datasets.penguins()
    with pytest.raises(ValueError, match="no feature 'beak'"):
        diagnostics.regions({"linear": fit_linear}, birds, birds, ["body_mass_g", "beak"])
    with pytest.raises(ValueError, match="no class 'Emperor' here. They are .'Adelie'"):
        charts.columns(birds, "Emperor")
