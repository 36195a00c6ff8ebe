from itertools import combinations, product
from xml.etree import ElementTree

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

import rummisim as rs
from rummisim import plots
from rummisim.plots._export import _PAGES, _page, _resized_copy
from tests.conftest import QUIET, TINY

TITLE = "Moving first helps less at bigger tables, whichever of the strategies the players follow"


@pytest.fixture(autouse=True)
def no_windows():
    mpl.use("agg")
    yield
    plt.close("all")


def table(strategies=("casual", "greedy", "expert", "a bot with a rather long name")):
    rows = [
        {"players": players, "strategy": name, "value": 1 / players + index / 50, "n": 1000}
        for index, name in enumerate(strategies)
        for players in (4, 2, 3)
    ]
    return pd.DataFrame(rows).eval("low = value - 0.01\nhigh = value + 0.02\nfair = 1 / players")


def grid():
    pairs = [(a, b) for a in rs.STRATEGIES[:8] for b in rs.STRATEGIES[:8] if a != b]
    numbers = {"value": 0.3, "low": 0.29, "high": 0.31, "fair": 0.25}
    return pd.DataFrame(pairs, columns=["strategy", "against"]).assign(
        statistic="win_rate", **numbers
    )


PLOTS = {
    "curves": lambda **more: plots.curves(table(), x="players", series="strategy", **more),
    "dots": lambda **more: plots.dots(table(), y="strategy", series="players", **more),
    "direct": lambda **more: PLOTS["curves"](direct=True, **more),
    "bars": lambda **more: plots.bars(table(), y="players", series="strategy", **more),
    "heatmap": lambda **more: plots.heatmap(table(), x="strategy", y="players", **more),
    "tournament": lambda **more: plots.tournament(grid(), **more),
}


@pytest.mark.slow
@pytest.mark.parametrize("plot", PLOTS.values(), ids=PLOTS)
def test_text_is_neither_clipped_nor_overlapping_on_screen_or_in_print(plot):
    screen = plot(title=TITLE).figure
    for figure in (screen, *(_resized_copy(screen, _PAGES[n]) for n in ("single", "slide"))):
        figure.draw_without_rendering()
        (ax,) = figure.axes
        (title,) = figure.findobj(
            lambda a: isinstance(a, mpl.text.Text) and "Moving" in a.get_text()
        )
        around = [title, *filter(None, [ax.get_legend()])]
        boxes = [part.get_window_extent() for part in around]
        boxes += [ax.xaxis.get_tightbbox(), ax.yaxis.get_tightbbox()]
        boxes += [text.get_window_extent() for text in ax.texts if text.get_visible()]
        assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
        assert not any(box.overlaps(ax.bbox) for box in boxes[: len(around)])
        texts = [*around, *filter(mpl.text.Text.get_visible, ax.texts), *ax.get_yticklabels()[1:-1]]
        pairs = combinations([text.get_window_extent() for text in texts], 2)
        assert not any(first.overlaps(second) for first, second in pairs)


def crowded():
    """Three lines that cross each other and the fair line, with wide values close together."""
    rng = np.random.default_rng(1)
    rows = pd.DataFrame(product(range(2, 8), "abc"), columns=["players", "who"])
    return rows.assign(value=rng.normal(1000, 150, len(rows)).round(1), fair=1100).eval(
        "low = value - 30\nhigh = value + 30"
    )


LABELLED = {
    "curves": lambda: plots.curves(crowded(), x="players", series="who", labels=True, kind="bars"),
    "dots": lambda: plots.dots(crowded(), y="players", series="who"),
    "few dots": lambda: plots.dots(crowded()[::3], y="players"),
    "bars": lambda: plots.bars(crowded(), y="players", series="who"),
    "upright": lambda: plots.bars(crowded(), x="players", series="who"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", LABELLED)
def test_values_touch_neither_each_other_nor_a_line_at_any_width(name):
    screen = LABELLED[name]().figure
    for width in (2.5, "slide"):
        figure = _resized_copy(screen, _page(width, None, None))
        figure.draw_without_rendering()
        (ax,) = figure.axes
        values = [
            text for text in ax.texts if text.get_text()[0].isdigit() and "%" not in text.get_text()
        ]
        boxes = [text.get_window_extent() for text in values if text.get_visible()]
        assert not any(a.padded(1, 0).overlaps(b) for a, b in combinations(boxes, 2))
        paths = [
            line.get_transform().transform_path(line.get_path())
            for line in ax.lines
            if line.get_linestyle() != "None"
        ]
        paths += [
            ax.transData.transform_path(path)
            for each in ax.collections
            if isinstance(each, LineCollection)
            for path in each.get_paths()
        ]
        paths += [bar.get_transform().transform_path(bar.get_path()) for bar in ax.patches]
        assert not any(path.intersects_bbox(box, filled=False) for path in paths for box in boxes)
        has_room = name != "curves" and (name, width) != ("upright", 2.5)
        assert len(boxes) == len(values) if has_room else len(boxes) > len(values) / 3


def test_values_are_written_where_some_or_all_lack_an_interval():
    data = pd.DataFrame(
        {"arm": ["a", "b", "c"], "value": [1, 2, np.nan], "low": [0, np.nan, np.nan]}
    )
    ax = plots.dots(data.eval("high = low + 2"), series="arm", note="")
    assert [text.get_text() for text in ax.texts if text.get_visible()] == ["1.0", "2.0"]


@pytest.mark.slow
def test_the_callers_figure_and_global_state_are_left_alone(tmp_path):
    figure, ax = plt.subplots(figsize=(7, 5))
    settings = dict(mpl.rcParams)
    assert PLOTS["curves"](ax=ax, title=TITLE) is ax
    figure.canvas.draw()
    pixels = np.array(figure.canvas.buffer_rgba())
    plots.export(figure, tmp_path / "plot")
    figure.canvas.draw()
    assert np.array_equal(pixels, figure.canvas.buffer_rgba())
    assert tuple(figure.get_size_inches()) == (7, 5)
    assert (dict(mpl.rcParams), plt.get_fignums()) == (settings, [figure.number])


def test_a_strategy_keeps_its_look_and_series_differ_by_more_than_colour():
    def lines(names):
        ax = plots.curves(table(names), x="players", series="strategy", ax=Figure().subplots())
        return {
            name: (a.get_color(), a.get_marker()) for name, a in zip(names, ax.lines, strict=False)
        }

    every = lines(rs.STRATEGIES[:10])
    assert (
        len({colour for colour, _ in every.values()}) == len({m for _, m in every.values()}) == 10
    )
    few = lines(["mine", "greedy"])
    assert few["mine"] != few["greedy"] == every["greedy"]


def test_curves_draw_the_values_intervals_and_fair_play():
    ax = plots.curves(table(["greedy", "expert"]), x="players", series="strategy", kind="bars")
    assert ax.lines[1].get_xydata().tolist() == [[n, 1 / n + 0.02] for n in (2, 3, 4)]
    assert ax.lines[2].get_xydata().tolist() == [[n, 1 / n] for n in (2, 3, 4)]
    assert ax.collections[0].get_segments()[0].tolist() == [[2, 0.49], [2, 0.52]]


def test_a_distribution_shows_the_share_of_each_value():
    results = rs.simulate(300, rules=TINY, seed=1, **QUIET)
    x, y = plots.distribution(results, "dealt_jokers").lines[0].get_data()
    shares = results.players["dealt_jokers"].value_counts(normalize=True).sort_index()
    assert (list(x), list(y)) == (list(shares.index), pytest.approx(list(shares)))


@pytest.mark.slow
def test_export_writes_print_sizes_data_and_caption_and_text_stays_text(tmp_path):
    arms = {"base": TINY, "=cmd": TINY.replace(jokers=0), "_$\\x$ <b>": TINY.replace(jokers=4)}
    found = rs.compare(arms, deals=50, seed=7, **QUIET)
    ax = plots.dots(found.differences, series="arm", title="From $1 to $2")
    svg, pdf, png, csv, caption = plots.export(ax, tmp_path / "new" / "v1.2")
    assert svg.name == "v1.2.svg"
    assert {"From $1 to $2", "_$\\x$ <b>"} <= set(ElementTree.parse(svg).getroot().itertext())
    assert b"/MediaBox [ 0 0 252 " in pdf.read_bytes()
    assert plt.imread(png).shape[1] == 3.5 * 300
    saved = pd.read_csv(csv)
    assert saved["arm"][0] == "'=cmd"
    assert list(saved["value"]) == pytest.approx(list(found.differences["value"]))
    for fact in ("$2.", str(arms["=cmd"]), f"from: {TINY}", "greedy", "Seed: 7.", "n = 50"):
        assert fact in caption.read_text()


@pytest.mark.slow
def test_provenance_may_come_from_attrs_or_options(tmp_path):
    data = table(["greedy", "casual(sets=1)"])
    data.attrs["rules"] = rs.Rules.preset("xp")
    ax = plots.curves(data, x="players", series="strategy")
    *_, png, _, caption = plots.export(ax, tmp_path / "a.pdf", width="double", seed=3)
    assert caption.read_text().startswith("Rules: xp. Strategies: greedy; casual(sets=1). Seed: 3.")
    assert plt.imread(png).shape[1] == 7.2 * 300


def test_a_tournaments_cells_hold_its_numbers():
    found = rs.tournament(["greedy", "random"], rules=TINY, deals=100, seed=1, **QUIET)
    cell = plots.tournament(found).texts[0]
    assert cell.get_position() == (1, 0)
    assert cell.get_text().startswith(f"{100 * found.win_rate('greedy').value:.1f}\n±")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plots.curves([1], x="players"), "must be a DataFrame"),
        (lambda: plots.curves(table(), x="seats"), "no column 'seats'"),
        (lambda: plots.curves(table(), x="players"), "several rows"),
        (lambda: plots.dots(table()[:0], y="players"), "no rows"),
        (lambda: plots.curves(table("abcdefghijk"), x="players", series="strategy"), "10 series"),
        (lambda: plots.distribution(table()), "what simulate returns"),
        (lambda: plots.tournament(grid(), statistic="score"), "rows of score"),
        (lambda: plots.curves(table(), x="players", series=["strategy"]), "by its name"),
        (lambda: plots.bars(table(), x="players", y="value"), "horizontal bars or"),
        (lambda: PLOTS["dots"](highlight="nobody"), "cannot highlight"),
        (lambda: PLOTS["curves"](labels=[9]), "no such values"),
        (lambda: plots.export(Figure(), "never", width=0), "from 2 to 40"),
        (lambda: plots.export(Figure(), "never", background="drak"), "or a colour"),
        (lambda: plots.export(Figure(), "never"), "no data to export"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
