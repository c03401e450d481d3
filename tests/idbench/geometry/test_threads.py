from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from idbench.geometry import threads


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_results_come_in_the_order_of_the_items():
    assert threads.parallel_map(lambda x: threads.parallel_map(abs, [-x, x]), range(50)) == [[x, x] for x in range(50)]


def test_a_failure_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        threads.parallel_map(lambda x: 1 / x, [3, 2, 1, 0, 4])


def test_blas_gets_its_threads_back_however_holds_overlap():
    @threads.single_blas(with_scipy=True)
    def held(_):
        return threads.count()

    held(0)
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(4) as pool:
        assert set(pool.map(held, range(200))) == {2}
        assert blas_threads() == {2}
        with threads.single_blas():
            assert blas_threads() == {1}
