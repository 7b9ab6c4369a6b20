"""Estimate the Inferelator's CPU time for benchmarks/priors.py, in an environment of its own.

python benchmarks/priors_inferelator.py DATA/real/bsubtilis PRIOR_MATRIX OUT

One bootstrap of BBSR on activities is timed on two shares of the targets. The last line printed is the CPU
seconds of starting up, and of three bootstraps on all targets by the line through those two times.
"""

import sys
import time

from inferelator import inferelator_workflow
from inferelator.distributed.inferelator_mp import MPControl
from inferelator.utils import InferelatorData

folder, prior, out = sys.argv[1:]
MPControl.set_multiprocess_engine("local")
workflow = inferelator_workflow(regression="bbsr", workflow="tfa")
workflow.set_file_paths(
    input_dir=folder,
    output_dir=out,
    expression_matrix_file="expression.tsv.gz",
    tf_names_file="tf_names.tsv",
    meta_data_file="meta_data.tsv",
    priors_file=prior,
    gold_standard_file=prior,
)
workflow.set_file_properties(expression_matrix_columns_are_genes=False)
workflow.set_run_parameters(num_bootstraps=3)
workflow.startup()
starting, response, priors = time.process_time(), workflow.response, workflow.priors_data


def timed(step):
    genes = response.gene_names[::step]
    workflow.response = InferelatorData(response.to_df()[genes])
    workflow.priors_data = priors.loc[genes]
    started = time.process_time()
    workflow.run_bootstrap(list(range(response.num_obs)))
    return len(genes), time.process_time() - started


# The smaller share goes first, so that any warming up lowers the estimate.
(few, short), (many, long) = timed(200), timed(25)
per_target = (long - short) / (many - few)
print(starting + 3 * (short + per_target * (response.num_genes - few)))
