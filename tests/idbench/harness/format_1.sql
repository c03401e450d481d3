-- A record as release 0.1.0 wrote it.
BEGIN TRANSACTION;
CREATE TABLE cells (
    dataset_key TEXT NOT NULL, n INTEGER NOT NULL, seed INTEGER NOT NULL, estimator_key TEXT NOT NULL,
    run INTEGER NOT NULL REFERENCES runs, status TEXT NOT NULL, message TEXT NOT NULL,
    estimate REAL, low REAL, high REAL, seconds REAL, geometry_seconds REAL, pointwise_error REAL,
    truth REAL, truth_low REAL, truth_high REAL, truth_kind TEXT NOT NULL, ambient REAL, sample TEXT NOT NULL,
    traceback TEXT NOT NULL DEFAULT '', curve TEXT, exceeded REAL, reads TEXT NOT NULL DEFAULT '',
    refused INTEGER NOT NULL DEFAULT 0, reusable INTEGER NOT NULL, imported INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (dataset_key, n, seed, estimator_key)
);
INSERT INTO "cells" VALUES('d2d03a06f14fb60dc9c47fb6',20,0,'77bb993d94c32bd6d4f2640a',1,'ok','',5.82745616024827217671e-01,3.19639061490519571506e-01,1.06242475939139113805e+00,0.000284581999949296,2.9549400005635106936e-04,NULL,1.0,1.0,1.0,'exact',2.0,'20x2:1.85247004:-0.16076745:-0.48244728','','{"x": [1.0058219520173872, 1.1536496162379342, 1.1573116306411244, 1.362008792521444, 1.4589193496484365, 1.5970559076877706, 2.119602359108641, 2.144409173887183, 2.583465253938832, 3.09232889526407, 3.8152661867987803, 3.8891960574112536, 4.186778894966957, 4.857105264388579, 6.324481196821455, 7.319395646852568, 62.918586073542656, 63.91355630925639, 69.82073057898899], "y": [1.0526315789473684, 1.1111111111111112, 1.1764705882352942, 1.25, 1.3333333333333333, 1.4285714285714286, 1.5384615384615383, 1.6666666666666667, 1.8181818181818181, 2.0, 2.2222222222222223, 2.5, 2.8571428571428577, 3.333333333333333, 4.0, 5.000000000000001, 6.666666666666665, 10.000000000000002, 19.99999999999998], "x_label": "r2 / r1", "y_label": "1 / (1 \u2212 F)", "log_x": true, "log_y": true, "fitted": [1.0, 63.91355630925639], "chosen": null}',NULL,'',0,1,0);
INSERT INTO "cells" VALUES('d2d03a06f14fb60dc9c47fb6',20,0,'511bb819448d3662b242476a',1,'error','This method needs at least 51 distinct points, and there are 20.',NULL,NULL,NULL,NULL,NULL,NULL,1.0,1.0,1.0,'exact',2.0,'20x2:1.85247004:-0.16076745:-0.48244728','Traceback (most recent call last):
  File "idbench/harness/measuring.py", line 54, in measure
    outcome = _timed(_unpacked(parcel.pickled), cloud, seed, sample, clock)
              ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "idbench/harness/measuring.py", line 75, in _timed
    result = method.apply(cloud, seed)
             ^^^^^^^^^^^^^^^^^^^^^^^^^
  File "idbench/estimators.py", line 108, in apply
    answer = function(cloud, **arguments)
             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "plugins/idbench_plugins/likelihood/mle.py", line 43, in mle
    radii = cloud.neighbors(k).distances
            ^^^^^^^^^^^^^^^^^^
  File "idbench/geometry/cloud.py", line 108, in neighbors
    self.require(k + self.n - int(self._search.partners.min()))
  File "idbench/geometry/cloud.py", line 102, in require
    raise EstimationError(f"This method needs at least {fewest:,} distinct points, and there are {self.n:,}.")
idbench.errors.EstimationError: This method needs at least 51 distinct points, and there are 20.
','null',NULL,'',0,1,0);
CREATE TABLE grid (
    position INTEGER PRIMARY KEY, estimator TEXT NOT NULL, dataset TEXT NOT NULL, n INTEGER NOT NULL,
    seed INTEGER NOT NULL, estimator_key TEXT NOT NULL, dataset_key TEXT NOT NULL,
    UNIQUE (dataset, n, seed, estimator)
);
INSERT INTO "grid" VALUES(1,'twonn','circle',20,0,'77bb993d94c32bd6d4f2640a','d2d03a06f14fb60dc9c47fb6');
INSERT INTO "grid" VALUES(2,'mle:k=50','circle',20,0,'511bb819448d3662b242476a','d2d03a06f14fb60dc9c47fb6');
CREATE TABLE runs (id INTEGER PRIMARY KEY, provenance TEXT NOT NULL, descriptions TEXT NOT NULL);
INSERT INTO "runs" VALUES(1,'{"suite": "old", "command": "idbench.run()", "started": "2027-01-02T07:24:34+00:00", "versions": {"python": "3.11.7", "idbench": "0.1.0", "numpy": "2.4.6", "scipy": "1.17.1", "scikit-learn": "1.9.1", "numba": "0.68.1"}, "platform": "Linux 6.1 x86_64", "jobs": 1, "threads": 1, "timeout": 600.0, "memory": 20218829209, "code": {"idbench": "2b8a865f69ca1196225aad07", "idbench_datasets": "ddf3f9359ce64a043fd3bbb2", "idbench_plugins": "6eb89706ee76f047ea32ac20"}, "resolved": {"description": "", "blocks": [{"estimators": ["twonn:method=fit:discard=0.1", "mle:k=50:average=inverse:unbiased=false"], "datasets": ["circle:ambient=none:noise=0:outliers=0"], "n": [20], "seeds": 1}], "unavailable": []}}','{"estimators": {"twonn": {"summary": "The ratio of each point''s distances to its two nearest neighbors.", "family": "likelihood", "citations": [{"authors": "Facco, E. and d''Errico, M. and Rodriguez, A. and Laio, A.", "title": "Estimating the intrinsic dimension of datasets by a minimal neighborhood information", "venue": "Scientific Reports 7, 12140", "year": 2017}], "is_default": true, "truth_source": ""}, "mle:k=50": {"summary": "Maximum likelihood from the distances to the k nearest neighbors.", "family": "likelihood", "citations": [{"authors": "Levina, E. and Bickel, P. J.", "title": "Maximum likelihood estimation of intrinsic dimension", "venue": "Advances in Neural Information Processing Systems 17", "year": 2004}, {"authors": "MacKay, D. J. C. and Ghahramani, Z.", "title": "Comments on ''Maximum likelihood estimation of intrinsic dimension'' by E. Levina and P. Bickel", "venue": "Online note", "year": 2005}], "is_default": false, "truth_source": ""}}, "datasets": {"circle": {"summary": "The unit circle.", "family": "shape", "citations": [], "is_default": true, "truth_source": "by construction"}}, "published": []}');
CREATE VIEW results AS SELECT * FROM grid JOIN cells USING (dataset_key, n, seed, estimator_key);
COMMIT;
PRAGMA application_id = 1768186478;
PRAGMA user_version = 1;
