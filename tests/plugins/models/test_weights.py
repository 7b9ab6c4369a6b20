import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grnkit.core import Dataset, InputError, Samples
from grnkit.plugins.models.weights.automatic import Automatic
from grnkit.plugins.models.weights.plateaus import Plateau, Plateaus


def courses(values):
    count, points, genes = values.shape
    series = np.repeat([f"c{index}" for index in range(count)], points)
    samples = Samples.build(
        map(str, range(len(series))), time=np.tile(np.arange(points) + 1, count), series=series
    )
    return Dataset.build(values.reshape(-1, genes), [f"g{gene}" for gene in range(genes)], samples)


def test_named_plateaus_give_the_published_dream3_weights():
    weights = Plateaus(plateaus=(Plateau(start=12),)).weights(courses(np.ones((46, 21, 1))))
    assert weights[:21] == pytest.approx([1] * 9 + [0.6674, 0.3348] + [0.002174] * 10, rel=2e-4)


def test_named_plateaus_give_the_published_dream4_weights():
    named = Plateaus(plateaus=(Plateau(start=6, end=10, shared=False), Plateau(start=17)))
    published = [1] * 3 + [0.7333, 0.4667] + [0.2] * 5 + [1] * 4 + [0.6733, 0.3467] + [0.02] * 5
    assert named.weights(courses(np.ones((10, 21, 1)))) == pytest.approx(published * 10, abs=1e-4)


def test_a_plateau_on_one_series_gives_the_published_endothelial_weights():
    weights = Plateaus(plateaus=(Plateau(start=13, series=("c1",)),)).weights(courses(np.ones((2, 16, 1))))
    assert weights == pytest.approx([1] * 26 + [0.75, 0.5] + [0.25] * 4)


@pytest.mark.parametrize(
    ("plateau", "message"),
    [(Plateau(start=1, series=("c9",)), "unknown series"), (Plateau(start=99), "No sample")],
)
def test_a_plateau_that_names_nothing_is_refused(plateau, message):
    with pytest.raises(InputError, match=message):
        Plateaus(plateaus=(plateau,)).check(courses(np.ones((2, 5, 1))))


@given(st.integers(0, 1000), st.floats(1e-3, 1e3))
def test_a_long_rest_counts_as_about_one_sample_in_any_unit(seed, unit):
    random = np.random.default_rng(seed)
    ramp = np.clip(np.arange(30), 0, 10)[None, :, None] * np.ones((1, 1, 200))
    data = courses(ramp + random.normal(0, 0.1, ramp.shape))
    weights = Automatic().weights(data)

    assert weights[:10] == pytest.approx(1)
    assert weights[10:].sum() == pytest.approx(1, abs=0.3)
    assert Automatic().weights(attrs.evolve(data, values=unit * data.values)) == pytest.approx(weights)
