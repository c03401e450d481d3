"""Families of random manifolds. Each takes a generator, n and the dimension d, and returns n points.

None is a benchmark's set, but for the plain cube, ball and Gaussian.
"""

from collections.abc import Callable

import numpy as np

from auto_training.chance import Rng, between, directions, frame, standardized, waves
from idbench.arrays import Floats

Family = Callable[[Rng, int, int], Floats]


def _ball(rng: Rng, n: int, d: int) -> Floats:
    return directions(rng, n, d) * rng.random((n, 1)) ** (1 / d)


def _width(rng: Rng, d: int) -> int:
    return min(d + int(between(rng, 1, 6 * d + 30) if rng.random() < 0.4 else between(rng, d, 4 * d + 12)), 260)


def _parts(rng: Rng, total: int, largest: int) -> list[int]:
    parts: list[int] = []
    while sum(parts) < total:
        parts.append(min(int(rng.integers(1, largest + 1)), total - sum(parts)))
    return parts


def solid(rng: Rng, n: int, d: int) -> Floats:
    """A flat body: even, bell-shaped, skewed, heavy-tailed, clustered, or a mixture of scales."""
    kind = rng.choice(8, p=[0.41, 0.08, 0.2, 0.04, 0.12, 0.05, 0.05, 0.05])
    if kind == 1:
        points = _ball(rng, n, d)
    elif kind == 2:
        points = rng.normal(size=(n, d))
    elif kind == 3:
        points = rng.dirichlet(np.full(d + 1, between(rng, 0.6, 3)), n) @ np.linalg.svd(np.ones((1, d + 1)))[2][1:].T
    elif kind == 4:
        points = rng.beta(between(rng, 0.4, 6), between(rng, 0.4, 6), (n, d))
    elif kind == 5:
        tails = rng.chisquare(freedom := between(rng, 3, 12), (n, rng.choice([1, d]))) / freedom
        points = rng.normal(size=(n, d)) / np.sqrt(tails) if rng.random() < 0.6 else rng.exponential(size=(n, d))
    elif kind == 6:
        member = rng.integers(count := rng.integers(2, 12), size=n)
        points = rng.normal(size=(n, d)) * rng.uniform(0.3, 1, (count, 1))[member]
        points += between(rng, 0.5, 4) * rng.normal(size=(count, d))[member]
    elif kind == 7:
        scales = np.exp(between(rng, 0.1, 0.9) * (rng.normal(size=n) if rng.random() < 0.6 else rng.uniform(-2, 2, n)))
        points = rng.normal(size=(n, d)) * scales[:, None]
    else:
        points = rng.random((n, d))
    return standardized(points)


def shell(rng: Rng, n: int, d: int) -> Floats:
    """The boundary of a body: a p-norm ball, a bumpy ball, a random polytope, a simplex, or a product of balls."""
    kind, rays = rng.integers(5), directions(rng, n, d + 1)
    if kind == 0:
        p = between(rng, 1, 8)
        rays = rng.gamma(1 / p, size=rays.shape) ** (1 / p) * np.sign(rays)
        gauge = np.linalg.norm(rays, p, axis=1)
    elif kind == 1:
        bumps = np.sin(rays @ rng.normal(size=(d + 1, 4)) * between(rng, 0.5, 3) + rng.uniform(0, 7, 4)).mean(1)
        gauge = np.exp(between(rng, 0.01, 0.6) * bumps)
    elif kind == 2:
        gauge = np.abs(rays @ directions(rng, int(between(rng, 1.5, 4) * (d + 1)), d + 1).T).max(1)
    elif kind == 3:
        weights = rng.exponential(size=(n, d + 2))
        weights[np.arange(n), rng.integers(d + 2, size=n)] = 0
        return standardized(weights / weights.sum(1, keepdims=True))
    else:
        balls = [_ball(rng, n, size) for size in (2, *_parts(rng, d - 1, rng.integers(1, 4)))]
        rays, gauge = np.hstack(balls), np.max([np.linalg.norm(ball, axis=1) for ball in balls], axis=0)
    return standardized(rays / gauge[:, None])


def any_base(rng: Rng, n: int, d: int) -> Floats:
    kind = rng.random()
    if kind < 0.75:
        return solid(rng, n, d)
    if kind < 0.85:
        return shell(rng, n, d)
    parts = _parts(rng, d, rng.choice([1, 1, 2, 4, d]))
    return standardized(np.hstack([directions(rng, n, part + 1) for part in parts]))


def sines(rng: Rng, n: int, d: int, draw_base: Family = any_base) -> Floats:
    """Random sines of a base, alone, beside it or added to it."""
    base = draw_base(rng, n, d)
    size, frequency, kind = base.shape[1], between(rng, 0.3, 2.5), rng.integers(3)
    width = max(_width(rng, size), size + 1)
    if kind == 0:
        return waves(rng, base, width, frequency)
    if kind == 1:
        return np.hstack([base, between(rng, 0.2, 2.5) * waves(rng, base, width - size, frequency)])
    bend = between(rng, 0.2, 2) * np.sqrt(size / width)
    return base @ frame(rng, size, width) + bend * waves(rng, base, width, frequency)


def network(rng: Rng, n: int, d: int, draw_base: Family = any_base) -> Floats:
    """A base sent through a random neural network."""
    points = draw_base(rng, n, d)
    size, gain = points.shape[1], between(rng, 0.5, 2.2)
    activations = (np.tanh, np.tanh, np.sin, lambda x: np.logaddexp(0, 2 * x), lambda x: np.maximum(x, 0.1 * x))
    activation, width = activations[rng.integers(5)], max(_width(rng, size), size + 1)
    hidden = min(max(width, int(between(rng, 2 * size, 4 * size + 60))), 300) if rng.random() < 0.7 else width
    for _ in range(rng.integers(1, 4)):
        weights = rng.normal(size=(points.shape[1], hidden)) * gain / np.sqrt(points.shape[1])
        points = standardized(activation(points @ weights + rng.normal(size=hidden) * 0.4))
    return points if hidden == width else points @ frame(rng, hidden, width)


def polynomial(rng: Rng, n: int, d: int, draw_base: Family = any_base) -> Floats:
    """The graph of random polynomials over a base, or products of its coordinates alone."""
    base = draw_base(rng, n, d)
    size = base.shape[1]
    count, terms = max(_width(rng, size) - size, 1), rng.choice([1, 1, 3, 8])
    is_sparse, degree = rng.random() < 0.5, rng.choice([2, 2, 3])

    def factor() -> Floats:
        if is_sparse:
            return base[:, rng.integers(size, size=count)]
        return base @ directions(rng, count, size).T + 0.3 * rng.normal(size=count)

    values = sum(np.prod([factor() for _ in range(degree)], axis=0) for _ in range(terms))
    if count > 2 * size and not is_sparse and rng.random() < 0.4:
        return np.asarray(values)
    return np.hstack([base, between(rng, 0.15, 2) * standardized(values + 1e-3 * base[:, :1])])


def coupled(rng: Rng, n: int, d: int, draw_base: Family = solid) -> Floats:
    """Every column is a wavy function of one to three coordinates, so the set curves hard but has structure."""
    base = draw_base(rng, n, d)
    count, frequency = max(_width(rng, d), int(1.5 * d) + 1), between(rng, 0.5, 2.5)
    own = base[:, np.arange(count) % d]
    phase = rng.uniform(0, 2 * np.pi, count) if rng.random() < 0.5 else np.arange(count) // d * rng.uniform(1, 2)
    columns = np.sin(frequency * rng.uniform(0.7, 1.3, d)[np.arange(count) % d] * own + phase)
    for _ in range(rng.integers(3)):
        other = base[:, rng.integers(d, size=count) if rng.random() < 0.5 else rng.permutation(d)[np.arange(count) % d]]
        if rng.random() < 0.7:
            columns = columns * (1 + between(rng, 0.2, 1.2) * np.tanh(other * rng.uniform(0.4, 1)))
        else:
            columns = columns + between(rng, 0.2, 1) * np.sin(frequency * other + rng.uniform(0, 7, count))
    return columns


def coil(rng: Rng, n: int, d: int) -> Floats:
    """A long curve of random epicycles whose turns nearly touch, or a sheet or body swept along one."""
    size = d + int(between(rng, 1, 4)) + (d == 1 and rng.random() < 0.7)
    along = rng.random((n, 1)) ** rng.choice([1, 1, between(rng, 0.5, 2)])
    turns = between(rng, 0.7, float(np.clip(n ** (1 / d) / 4, 1.5, 30)))

    def curve(fastest: float) -> Floats:
        path = along * rng.normal(size=size) * between(rng, 0.05, 3)
        for place, speed in enumerate([fastest, *rng.uniform(0.1, 1, rng.integers(3)) * fastest]):
            angle = 2 * np.pi * speed * along + rng.uniform(0, 7)
            radius = (between(rng, 0.2, 2) if place else 1) * (1 + rng.choice([0, rng.uniform(-0.9, 3)]) * along)
            path = path + radius * np.hstack([np.cos(angle), np.sin(angle)]) @ frame(rng, 2, size)
        return path

    points, twist = curve(turns), rng.choice([0, between(rng, 0.1, 2)])
    for direction in frame(rng, d - 1, size) if d > 1 else ():
        points = points + between(rng, 0.3, 3) * rng.uniform(-1, 1, (n, 1)) * (direction + twist * curve(turns) / 2)
    return points


def bumps(rng: Rng, n: int, d: int, draw_base: Family = any_base) -> Floats:
    """Many local or saturating detectors of a base, as pixels and neurons are. The spectrum has a long tail."""
    base = draw_base(rng, n, d)
    size, count = base.shape[1], max(int(between(rng, 30, 300)), 3 * base.shape[1])
    if rng.random() < 0.5:
        sharpness = between(rng, 0.7, 6)
        edges = base @ directions(rng, count, size).T + rng.normal(size=count)
        values = np.tanh(sharpness * edges) if rng.random() < 0.6 else np.exp(-((sharpness * edges / 2) ** 2))
    else:
        seen = rng.random((count, size)) < max(2.5 / size, rng.choice([0, 1]))
        seen[np.arange(count), np.arange(count) % size] = True
        centers = base[rng.integers(len(base), size=count)] + 0.3 * rng.normal(size=(count, size))
        squares = base**2 @ seen.T - 2 * base @ (centers * seen).T + (centers**2 * seen).sum(1)
        values = np.exp(-squares / seen.sum(1) / between(rng, 0.2, 3))
    return values * np.exp(rng.choice([0, 0.7]) * rng.normal(size=count))


def _dependent(rng: Rng, n: int, d: int) -> Floats:
    """A solid whose coordinates share a few factors, or have unequal ranges."""
    points = solid(rng, n, d)
    if rng.random() < 0.3:
        return standardized(points * between(rng, 0.08, 0.7) ** rng.random(d))
    loadings = rng.choice([0, 1]) + rng.normal(size=(d, rng.integers(1, 4))) * between(rng, 0.1, 1)
    shared = np.linalg.qr(loadings)[0]
    points = standardized(points + between(rng, 0.7, 6) * points @ shared @ shared.T)
    return standardized(np.tanh(points * between(rng, 0.3, 1.5))) if rng.random() < 0.4 else points


def _columnwise(rng: Rng, n: int, d: int, draw_base: Family) -> Floats:
    """Random functions of each coordinate alone, as made features are."""
    base, frequency = draw_base(rng, n, d), between(rng, 0.2, 1.5)
    made = [np.sin(frequency * rng.uniform(0.5, 1.5, d) * base + rng.uniform(0, 7, d)) for _ in range(rng.integers(3))]
    return np.hstack([base, *(between(rng, 0.3, 3) * columns for columns in made)])


def decaying(rng: Rng, n: int, d: int) -> Floats:
    """A map of a box whose sides shrink, geometrically or as a power, as the modes of a physical system do."""
    shortest = 1 / between(rng, 2, 150)
    places = np.arange(d) / max(d - 1, 1) if rng.random() < 0.6 else np.log(np.arange(1, d + 1)) / np.log(max(d, 2))

    def box(rng: Rng, n: int, d: int) -> Floats:
        return standardized(solid(rng, n, d) * shortest**places)

    return (sines, sines, network, polynomial, bumps)[rng.integers(5)](rng, n, d, box)


def correlated(rng: Rng, n: int, d: int) -> Floats:
    """Any of the maps above, of a base that is long in a few directions."""
    return (sines, network, polynomial, coupled, bumps, _columnwise, _columnwise)[rng.integers(7)](
        rng, n, d, _dependent
    )


def gentle(rng: Rng, n: int, d: int) -> Floats:
    """The graph of one mild nonlinearity over a solid, so that even a high dimension leaves a trace."""
    base, count = solid(rng, n, d), int(between(rng, 0.3, 2.5) * d) + 1
    sums = base @ directions(rng, count, d).T * between(rng, 0.3, 1.5) + rng.normal(size=count)
    values = (np.tanh, np.cos, np.square, np.abs, np.arctan)[rng.integers(5)](sums)
    return np.hstack([base, between(rng, 0.25, 1.6) * standardized(values)])


def product(rng: Rng, n: int, d: int) -> Floats:
    """A product of smaller manifolds."""
    families = (solid, shell, shell, coil, coupled, sines, polynomial)
    parts, same = _parts(rng, d, rng.choice([1, 2, 3, max(d // 2, 1)])), rng.integers(len(families))
    is_alike, unevenness, factors = rng.random() < 0.5, rng.choice([0, 0.3]), []
    for part in parts:
        family = families[same if is_alike else rng.integers(len(families))]
        # A coil's turns are chosen for n points, and a product leaves far fewer to each factor.
        factor = standardized((coupled if family is coil and d > 4 else family)(rng, n, part))
        axes = np.linalg.svd(factor[:200], full_matrices=False)[2][: 2 * part + rng.integers(2)]
        factor = standardized(factor @ axes.T) * np.sqrt(part / len(axes)) * np.exp(unevenness * rng.normal())
        factors.append(rng.permutation(factor))
    return np.hstack(factors)


def union(rng: Rng, n: int, d: int) -> Floats:
    """Several pieces of one dimension, apart or crossing."""
    count = min(int(between(rng, 2, 11)), max(n // (5 * d + 10), 1))
    sizes = np.diff(np.linspace(0, n, count + 1).astype(int))
    pieces = [standardized((solid, shell, sines, network)[rng.integers(4)](rng, size, d)) for size in sizes]
    width, apart = max(piece.shape[1] for piece in pieces) + rng.integers(d + 2), between(rng, 0.1, 3)
    placed = [piece @ frame(rng, piece.shape[1], width) / np.sqrt(piece.shape[1]) for piece in pieces]
    return np.vstack([piece * rng.uniform(0.6, 1.4) + apart * directions(rng, 1, width) for piece in placed])


def variety(rng: Rng, n: int, d: int) -> Floats:
    """The common zeros of random sparse quadrics on a sphere, as systems with many constraints have."""
    count = min(int(between(rng, 0.3, 2.5) * d) + 1, 30)
    size = d + count + 1
    pairs, signs = rng.integers(size, size=(2, count, size)), rng.choice([-1.0, 1.0], (count, size))
    forms = np.zeros((count + 1, size, size))
    np.add.at(forms, (np.arange(count)[:, None], *pairs), signs * (rng.random(signs.shape) < rng.uniform(0.4, 1)))
    forms[:-1] += 0.15 * rng.normal(size=(count, size, size)) / np.sqrt(size)
    forms[-1] = np.eye(size)
    forms += forms.mT
    points = directions(rng, n, size)
    levels = np.r_[np.einsum("cii->c", forms[:-1]) / size / 2, 1]
    for _ in range(7):  # Newton's method
        slopes = (points @ forms.reshape(-1, size).T).reshape(n, -1, size)
        misses = (slopes @ points[..., None]) / 2 - levels[:, None]
        points = points - (slopes.mT @ np.linalg.solve(slopes @ slopes.mT, misses))[..., 0]
    return points[np.abs(misses).max((1, 2)) < 1e-3]


def orbit(rng: Rng, n: int, d: int, draw_base: Family = solid) -> Floats:
    """A few vectors turned by d plane rotations in a row, with or without the stages on the way, as in a mechanism."""
    angles = draw_base(rng, n, d) * between(rng, 0.25, 1.8) * between(rng, 0.4, 1) ** rng.random(d)
    if rng.random() < 0.45:
        size, pose, stages = int(rng.integers(2, 5)), None, []
        for angle in angles.T:
            pose = turned(np.tile(np.eye(size), (n, 1, 1)) if pose is None else pose, frame(rng, 2, size), angle)
            stages.append(np.einsum("j,njk->nk", directions(rng, 1, size)[0] * rng.uniform(0.6, 1.4), pose))
        return np.hstack(np.cumsum(stages, axis=0) if rng.random() < 0.7 else stages)
    count = int(rng.integers(1, 4))
    size = -(-int(between(rng, 1.2, 3) * d + 2) // count) + count
    vectors = np.tile(frame(rng, count, size), (n, 1, 1)).mT
    for angle in angles.T:
        plane = np.linalg.qr(np.column_stack([vectors[0] @ rng.normal(size=count), rng.normal(size=size)]))[0].T
        vectors = turned(vectors, plane, angle)
    return vectors.reshape(n, -1)


def turned(vectors: Floats, plane: Floats, angles: Floats) -> Floats:
    """The columns of each matrix in a stack, rotated in one plane."""
    cos, sin = np.cos(angles) - 1, np.sin(angles)
    return vectors + plane.T @ (np.array([[cos, -sin], [sin, cos]]).transpose(2, 0, 1) @ (plane @ vectors))


def multilinear(rng: Rng, n: int, d: int) -> Floats:
    """Random products of two factors, or of one with itself, as outer products and interactions are."""
    if d < 2 or rng.random() < 0.4:
        first = second = shell(rng, n, d) if rng.random() < 0.7 else solid(rng, n, d)
    else:
        part = int(rng.integers(1, d // 2 + 1))
        first, second = standardized(directions(rng, n, part + 1)), (shell, solid)[rng.integers(2)](rng, n, d - part)
    count = min(int(between(rng, 2, 8) * d) + 3, 200)
    left, right = (factor @ directions(rng, count, factor.shape[1]).T for factor in (first, second))
    return left * right


def detectors(rng: Rng, n: int, d: int) -> Floats:
    """Hundreds of edge detectors that drift with a base, so that columns may outnumber points."""
    base, count = any_base(rng, n, d), int(between(rng, 200, 700))
    size = base.shape[1]
    base = standardized(base * between(rng, 0.3, 1) ** rng.random(size))
    # Detectors come in groups that watch one direction at different thresholds, as the pixels across an edge do.
    groups = max(int(between(rng, 5, 200)), 2 * size)
    moves = base @ directions(rng, groups, size).T + rng.uniform(0, 0.5) * waves(rng, base, groups, 1)
    sharpness = between(rng, 0.7, 8) * np.exp(rng.uniform(0, 0.8) * rng.normal(size=count))
    edges = (moves[:, np.arange(count) % groups] + 1.2 * rng.normal(size=count)) * sharpness
    values = np.tanh(edges) if rng.random() < 0.6 else 1 / (1 + edges**2)
    return values * (1 + rng.choice([0, 0.4]) * waves(rng, base, count, 0.6))
