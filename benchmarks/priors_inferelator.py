"""Run the Inferelator for benchmarks/priors.py, in an environment of its own.

python benchmarks/priors_inferelator.py DATA/real/bsubtilis PRIOR_MATRIX OUT STEP

It runs BBSR on activities with three bootstraps. To save time only every STEP-th target is regressed, so its
network is of no use. The last line printed is the CPU seconds that the other targets would have taken.
"""

import sys
import time

from inferelator import inferelator_workflow
from inferelator.distributed.inferelator_mp import MPControl
from inferelator.regression import bbsr_python

folder, prior, out, step = sys.argv[1:]
regress, seconds, latest = bbsr_python._bbsr_regression_wrapper, [], {}


def regress_some(*arguments, **options):
    target = arguments[-1]
    if target % int(step) == 0:
        started = time.process_time()
        latest.update(regress(*arguments, **options))
        seconds.append(time.process_time() - started)
    return {**latest, "ind": target}


bbsr_python._bbsr_regression_wrapper = regress_some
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
workflow.run()
print(sum(seconds) * (int(step) - 1))
