"""How a paper would say what each step did.

A method can say it itself, with the numbers of its run, in ``network.facts["methods"][its name]``.
Otherwise its words come from here. In braces are a component's keys; one that holds a component gives that
component's words.
"""

# For each note that a step of preparation leaves when it changes the data: its pattern, step and sentence.
PREPARATION = [
    (
        r"Counts were normalised by size factors \(median of ratios",
        "size-factors",
        "Counts were normalised by median-of-ratios size factors",
    ),
    (r"Counts were normalised by size factors \(totals", "", "Counts were normalised by each sample's total"),
    (
        r"Dropped .+ as barely detected \(in under (.+?)\)",
        "",
        r"Genes that were detected in fewer than \1 were removed",
    ),
    (
        r"Dropped .+ as barely detected \(([^()]+?) in under (.+?)\)",
        "",
        r"Genes whose values were \1 in fewer than \2 were removed",
    ),
    (r"Dropped .+ as not among the (\S+) most variable", "", r"Genes were filtered to the \1 most variable"),
    (r"Values were logged: (.+)\.", "", r"Each value x was replaced by \1"),
    (r"Genes were scaled to (.+)\.", "", r"Each gene was scaled to \1"),
    (r"Stimuli fade as (.+)\.", "", r"Stimuli were taken to fade with time t as \1"),
    (r"Also used as steady states", "", "The samples at time 0 were also used as steady states"),
    (r"Filled \S+ missing values? in .+? (from .+?)\.", "", r"Missing values were imputed \1"),
    (r"Adjusted for (\S+ batches)", "", r"Expression was adjusted for \1"),
]

METHODS = {
    "associate": "Pairs of genes were joined if their maximal information coefficient reached {threshold:g}",
    "coexpression": "Edges were scored by the co-expression of regulator and target beyond global trends",
    "combine": "These networks were merged by {combiner}",
    "false-discovery": "The most probable edges were selected, up to an expected false share of {fdr:.0%}",
    "knockout-z": "Each edge was scored by the z-score of its target in the knockout of its regulator",
    "known-edges": "The probabilities were updated with the prior network",
    "null": (
        "Edges were selected at a false-discovery rate of {fdr:.0%}, estimated from {draws:,} rearrangements"
        " of the data in which no genes were related"
    ),
    "onset": (
        "A dynamic Bayesian network was fitted, in which a target's candidate regulators and their time lags"
        " were set by the time of each gene's first change"
    ),
    "regress": "{model}. The model was fitted with {regressor}, and edges were scored by importance",
    "regulons": "The activity of each regulator was estimated from its targets in the prior network",
    "resample": "The stability of each edge was measured in {draws:,} random halves of the data",
    "search": "{model}. Regulators were chosen by {searcher}, and each gene's rule was {rule}",
    "select": "{model}. Regulators were chosen by {selector}",
    "sparse-effects": "{model}. The posterior probability of each edge was estimated by {regressor}",
}

# By interface and name, since two interfaces may each have a part of one name.
PARTS = {
    "Model": {
        "integrated-ode": (
            "The expression of each target was modelled by a differential equation, integrated over time, in"
            " which regulators set its production and its RNA decays"
        ),
        "lagged": (
            "Expression was discretised {discretizer}, and the next level of each target was modelled as a"
            " function of its regulators' present levels"
        ),
        "ode": (
            "The production of each target, its rate of change plus its decay, was modelled as a function of"
            " its regulators' expression, with slopes from {smoother} and decay rates {decay}"
        ),
        "static": (
            "The expression of each target was modelled as a function of its regulators' expression in the"
            " same sample"
        ),
    },
    "Combiner": {
        "average": "averaging their scores",
        "product": "multiplying their scores",
        "prune-and-mix": "letting the selections prune and adjust the first ranking",
        "rank-average": "averaging their ranks",
    },
    "Decay": {
        "fixed": "that were given",
        "golden-section": "from a golden-section search",
        "range": "from the range of each gene's expression",
    },
    "Discretizer": {
        "kmeans": "by k-means",
        "none": "beforehand",
        "quantile": "at quantiles",
        "threshold": "at a threshold",
    },
    "PriorSource": {
        "given": "the prior network",
        "interactions": "protein interactions",
        "knockouts": "the knockouts",
        "time-series": "the time series",
    },
    "Regressor": {
        "boosting": "gradient-boosted trees",
        "extra-trees": "{trees:,} extremely randomised trees",
        "random-forest": "a random forest of {trees:,} trees",
        "single-effects": "Bayesian regression on a sum of single effects",
        "sklearn": "scikit-learn's {estimator}",
        "vr-trees": "{trees:,} variable-random trees",
    },
    "Searcher": {
        "exhaustive": "scoring sets of up to {max_inputs} regulators by their marginal likelihood",
        "swap": "growing a set and exchanging its members for as long as that explained more transitions",
    },
    "Selector": {
        "mifs": "mutual-information feature selection",
        "shadow": "comparison with shuffled copies of themselves, using {regressor}",
    },
    "Smoother": {
        "finite-difference": "finite differences",
        "local-linear": "local linear regression",
        "spline": "a smoothing spline",
        "whittaker": "a Whittaker smoother",
    },
    "UpdateRule": {
        "and-or": "the best single AND or OR of its regulators",
        "table": "the level that most often followed each pattern of its regulators",
    },
}
