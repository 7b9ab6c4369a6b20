from grnkit.core import Dataset, InputError, Method, Network, Run


def probabilities(owner: Method, method: Method, data: Dataset, run: Run) -> Network:
    """Run ``method`` for ``owner``, which can work only with probabilities."""
    network = run.network(method, data)
    if network.meaning != "probability":
        raise InputError(
            f"{owner.name!r} needs probabilities, but a score of {method.name!r} means: {network.meaning}."
            " Use `sparse-effects` or `coexpression` there."
        )
    return network
